import { examine, type Finding } from '../toolchain/examine.ts';
import { dim, green, red, yellow } from './terminal.ts';

const MARKS: Record<Finding['status'], string> = {
  ok: green('ok     '),
  absent: yellow('absent '),
  failed: red('FAILED '),
};

export async function doctor(options: {
  json?: boolean;
  unsafeNoSandbox?: boolean;
}): Promise<number> {
  const checks: Finding[] = [];
  for await (const finding of examine(options)) {
    checks.push(finding);
    if (options.json) continue;
    console.log(`${MARKS[finding.status]} ${finding.name}: ${dim(finding.detail)}`);
    if (finding.fix) console.log(`        ${finding.fix}`);
  }
  const ok = checks.every((check) => check.status !== 'failed');
  if (options.json) console.log(JSON.stringify({ ok, checks }, null, 2));
  return ok ? 0 : 1;
}
