import { readFileSync } from 'node:fs';
import { processTree } from '../server/sandbox/confined-process.ts';
import { peakOf } from './memory.ts';

export interface Usage {
  processorMs: number;
  /** The most that was resident. */
  peakBytes: number;
}

const POLL_MS = 20;
const TICK_MS = 10;

function usageOf(pid: number): Usage | undefined {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]!
      .split(' ')
      .slice(11);
    const peakBytes = peakOf(pid);
    // One that has just ended has its times, but no memory.
    if (peakBytes === 0) return undefined;
    return { processorMs: (Number(user) + Number(system)) * TICK_MS, peakBytes };
  } catch {
    // It has ended.
    return undefined;
  }
}

/** What a piece of work adds, summed over a process and all below it, those that come and go included. */
export async function usageDuring(root: number, work: () => Promise<void>): Promise<Usage> {
  const latest = new Map<number, Usage>();
  const look = (): Usage => {
    const total = { processorMs: 0, peakBytes: 0 };
    for (const pid of processTree(root)) {
      const usage = usageOf(pid);
      if (usage) latest.set(pid, usage);
    }
    for (const { processorMs, peakBytes } of latest.values()) {
      total.processorMs += processorMs;
      total.peakBytes += peakBytes;
    }
    return total;
  };
  const before = look();
  const timer = setInterval(look, POLL_MS);
  await work().finally(() => clearInterval(timer));
  const after = look();
  return {
    processorMs: after.processorMs - before.processorMs,
    peakBytes: after.peakBytes - before.peakBytes,
  };
}
