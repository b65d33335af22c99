import { readFileSync } from 'node:fs';
import { processTree } from '../server/sandbox/confined-process.ts';

/** A figure that /proc gives in kibibytes, or 0 for a process that has ended since it was listed. */
function bytesIn(pid: number, file: string, field: string): number {
  try {
    const text = readFileSync(`/proc/${pid}/${file}`, 'utf8');
    return 1024 * Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** Of a process and all below it. Pages that they share count once. */
export function bytesOfTree(root: number): number {
  return processTree(root).reduce((total, pid) => total + bytesIn(pid, 'smaps_rollup', 'Pss'), 0);
}

/** The most memory that a process has held. */
export function peakOf(pid: number): number {
  return bytesIn(pid, 'status', 'VmHWM');
}

/** The most that any process below this one has held. */
export function peakBelow(root: number): number {
  const [, ...below] = processTree(root);
  return Math.max(0, ...below.map(peakOf));
}
