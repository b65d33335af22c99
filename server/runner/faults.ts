import { constants } from 'node:os';
import { failure, type RunFailure } from '../../core/diagnostics.ts';
import { formatBytes, formatCount } from '../../core/wording.ts';

/** Explains the crashes of kernels on a CPU device, where they are native code in the runner. */

export function describeOverrun(
  verb: 'wrote' | 'reached',
  buffer: string,
  offset: number,
  bytes: number,
): RunFailure {
  const side = offset < 0 ? 'before the start' : 'past the end';
  const advice =
    offset < 0
      ? 'Is an index negative?'
      : 'Guard the index, as in if (i < n), or give the buffer a larger shape in the launch.';
  const message = `The kernel ${verb} ${side} of ${buffer}: byte ${formatCount(offset)} of a buffer of ${formatBytes(bytes)}. ${advice}`;
  return failure('fault', 'out-of-bounds', message, { field: `buffers.${buffer}.shape` });
}

/** Reads the line that the binding's crash handler writes. */
export function describeCrash(report: string): RunFailure | undefined {
  const fields = /^(\d{1,2}) (\d{1,20}) (?:(-?\d{1,20}) (\d{1,20}) (.{1,200}))?$/m.exec(report);
  if (!fields) return undefined;
  const [, signal, address = '0', offset, bytes, buffer] = fields;
  if (buffer) return describeOverrun('reached', buffer, Number(offset), Number(bytes));
  const { SIGILL, SIGTRAP } = constants.signals;
  if (Number(signal) === SIGILL || Number(signal) === SIGTRAP) {
    const message =
      'The kernel hit a trap. Compilers put one where behaviour is undefined, such as a store through a null pointer.';
    return failure('fault', 'trap', message);
  }
  const place = `address 0x${BigInt(address).toString(16)}`;
  const message = `The kernel used a wild pointer: it reached ${place}, which is in no buffer. Check its pointers, its indices and the size of its private arrays.`;
  return failure('fault', 'wild-pointer', message);
}
