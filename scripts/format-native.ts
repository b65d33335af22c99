import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, toolchainPrefix } from '../server/paths.ts';
import { findClangFormat } from './dev-parts.ts';

const program = findClangFormat(toolchainPrefix());
if (!program) throw new Error('clang-format 14 is missing. `npm run setup -- --lint` installs it.');

const cwd = join(ROOT, 'native');
const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' }).filter((name) =>
  /\.(?:cc|h)$/.test(name),
);
const mode = process.argv.includes('--check') ? ['--dry-run', '--Werror'] : ['-i'];
execFileSync(program, [...mode, ...files], { cwd, stdio: 'inherit' });
