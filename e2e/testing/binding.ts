import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { discover } from '../../server/jobs/targets.ts';
import { ADDON, SANDBOX_FOLDERS } from '../../server/paths.ts';
import { openBubblewrap } from '../../server/sandbox/bubblewrap.ts';
import { nodeFiles } from '../../server/sandbox/mounts.ts';

/**
 * Calls `use(addon, library, assert)` in a runner's sandbox, with no runner to check what it passes.
 * It travels as text, so it can use nothing from around it. Gives what it returns. Its handles
 * are then collected, so that what is left is a leak.
 */
export async function withBinding(kind, toolchain, use) {
  const sandbox = await openBubblewrap(toolchain, []);
  const { targets } = await discover(kind, toolchain, sandbox, DEFAULT_LIMITS);
  const [{ needs, role }] = targets;
  const script = `const [, addon, library] = process.argv;
    console.log(JSON.stringify((${use})(require(addon), library, require('node:assert/strict'))));
    gc();`;
  const child = sandbox.start({
    ...needs,
    command: [process.execPath, '--expose-gc', '-e', script, ADDON, role.driver.library],
    readable: [...needs.readable, ...nodeFiles(), ...SANDBOX_FOLDERS],
  });
  const { stdout, stderr, exit } = await child.finish(1e6, 1e6, AbortSignal.timeout(100_000));
  if (exit.status !== 0) throw new Error(`Status ${exit.status}. ${stderr}`);
  return JSON.parse(stdout.toString());
}
