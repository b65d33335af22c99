#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const program = new URL('../dist/cli/main.js', import.meta.url);
if (existsSync(program)) {
  await import(program.href);
} else {
  const project = fileURLToPath(new URL('..', import.meta.url));
  console.error(`Lanewise is not built yet. Run \`npm run setup\` in ${project}`);
  process.exitCode = 1;
}
