import { spawn, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { dirname } from 'node:path';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { entriesOf, findProgram } from '../toolchain/locate.ts';
import { BUBBLEWRAP, fixFor } from '../toolchain/parts.ts';
import type { Toolchain } from '../toolchain/toolchain.ts';
import { ConfinedProcess } from './confined-process.ts';
import { deviceMounts, gpuDevices, masks, readOnlyMounts } from './mounts.ts';
import { CHANNELS, environmentOf, type Confinement, type Sandbox } from './sandbox.ts';
import { hasSeccompFilter, seccompFilter } from './seccomp.ts';

export const NOBODY = 65534;
const SECCOMP_DESCRIPTOR = CHANNELS;
const ISOLATE = ['--unshare-all', '--unshare-user', '--die-with-parent', '--cap-drop', 'ALL'];

export class SandboxUnavailable extends Error {}

/** Gives a sandbox that has been seen to work, or says why there is none. */
export async function openBubblewrap(toolchain: Toolchain, hidden: string[]): Promise<Sandbox> {
  if (process.platform !== 'linux' || !hasSeccompFilter()) {
    throw new SandboxUnavailable('The sandbox needs Linux on x64 or arm64.');
  }
  const { bubblewrap, prefix } = toolchain;
  if (!bubblewrap) throw new SandboxUnavailable(`bubblewrap is missing. ${fixFor(BUBBLEWRAP)}`);
  const files = [bubblewrap.startsWith(prefix) ? dirname(dirname(bubblewrap)) : bubblewrap];
  const sandbox = new Bubblewrap(bubblewrap, files, [homedir(), ...hidden]);

  const trial = sandbox.start({ command: ['true'], readable: [], memoryBytes: 1 << 28 });
  const [complaint, { status }] = await Promise.all([trial.collect(2, 4096), trial.exited]);
  if (status === 0) return sandbox;
  throw new SandboxUnavailable(
    `bubblewrap cannot make a sandbox here (${complaint.toString().trim() || `status ${status}`}). ` +
      'It needs user namespaces. On Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` ' +
      'allows them; in Docker, `--security-opt` with seccomp=unconfined, apparmor=unconfined and ' +
      'systempaths=unconfined does.',
  );
}

class Bubblewrap implements Sandbox {
  readonly confines = true;
  private readonly isolate: string[];

  constructor(
    private readonly program: string,
    private readonly ownFiles: string[],
    private readonly hidden: string[],
  ) {
    const { stdout } = spawnSync(program, ['--help'], { encoding: 'utf8' });
    const knows = (option: string): boolean => (stdout as string | null)?.includes(option) ?? false;
    if (!knows('--size')) {
      const message = `${program} is too old to cap scratch space. Remove it and run \`lanewise setup\` with micromamba on PATH, or install bubblewrap 0.7 or later.`;
      throw new SandboxUnavailable(message);
    }
    // Since bubblewrap 0.8.
    this.isolate = [...ISOLATE, ...(knows('--disable-userns') ? ['--disable-userns'] : [])];
  }

  start(confinement: Confinement): ConfinedProcess {
    const {
      readable,
      gpu = false,
      memoryBytes,
      scratchBytes = DEFAULT_LIMITS.scratchBytes,
    } = confinement;
    const mounts = [...readOnlyMounts(readable, gpu), ...deviceMounts(gpu)];
    const [program = '', ...args] = [
      ...(process.getuid?.() === 0 ? this.asNobody(confinement) : []),
      ...[this.program, ...this.isolate, '--hostname', 'lanewise'],
      ...['--size', String(scratchBytes), '--tmpfs', '/tmp', '--chdir', '/tmp'],
      ...[...mounts, ...masks(this.hidden, readable), '--proc', '/proc'],
      // The root is a tmpfs too, and one with no size.
      ...['--remount-ro', '/', '--seccomp', String(SECCOMP_DESCRIPTOR)],
      ...['--', 'prlimit', `--data=${memoryBytes}`, '--core=0', `--fsize=${scratchBytes}`],
      // Threads count as processes, and PoCL starts one for each core.
      ...[`--nproc=${128 + 2 * availableParallelism()}`, '--nofile=1024', '--stack=16777216'],
      ...['--', ...confinement.command],
    ];
    // A new session has no terminal to inject input into, and makes a group to end as one.
    const child = spawn(program, args, {
      cwd: '/',
      env: environmentOf(confinement, '/tmp'),
      stdio: Array<'pipe'>(CHANNELS + 1).fill('pipe'),
      detached: true,
    });
    const started = new ConfinedProcess(child, memoryBytes);
    started
      .channel(SECCOMP_DESCRIPTOR)
      .end(seccompFilter({ allowSharedMemory: gpu }))
      .resume();
    return started;
  }

  /**
   * Root that is mapped to another uid is still root on the host, and nobody cannot reach into a
   * private folder. So root lays out the files, becomes nobody, and only then makes the sandbox.
   */
  private asNobody({ readable, gpu = false }: Confinement): string[] {
    const tool = (name: string): string => findProgram([name], ['/usr/bin', '/bin']) ?? name;
    const nodes = gpu ? gpuDevices().flatMap((path) => [path, ...entriesOf(path)]) : [];
    const groups = new Set(nodes.map((path) => statSync(path).gid).filter((gid) => gid !== 0));
    const mounts = [...readOnlyMounts([...readable, ...this.ownFiles], gpu), ...deviceMounts(gpu)];
    return [
      ...[this.program, '--die-with-parent', '--unshare-pid', '--dir', '/tmp', '--dir', '/proc'],
      ...withOpenParents(mounts),
      // bubblewrap's own /proc is partly covered, which would forbid the inner one.
      ...['--', tool('unshare'), '--mount-proc', tool('setpriv')],
      ...[`--reuid=${NOBODY}`, `--regid=${NOBODY}`],
      groups.size > 0 ? `--groups=${[...groups].join(',')}` : '--clear-groups',
    ];
  }
}

/** bubblewrap makes missing parents private to root, unless they are asked for by name. */
function withOpenParents(mounts: string[]): string[] {
  return mounts.flatMap((word, index) =>
    index % 3 === 0 ? ['--dir', dirname(mounts[index + 2]!), word] : [word],
  );
}
