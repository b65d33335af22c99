import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { EventAudit } from './event-audit.ts';

const layout = { name: 'a', elementType: 'u8', shape: [4] };
const animation = (fields = {}) => ({ type: 'animation', ...layout, passes: [0, 1], ...fields });
const buffer = { type: 'buffer', ...layout, byteLength: 4 };
const frame = { type: 'frame', name: 'a' };
const expected = { type: 'expected', name: 'a' };
const chunk = (length = 4) => ({ type: 'chunk', offset: 0, bytes: new Uint8Array(length) });

/** The place of the first event that is refused, or -1. */
function firstRefused(events, pictures = true) {
  const limits = { ...DEFAULT_LIMITS, animationBytes: 8000 };
  const audit = new EventAudit({ limits, pictures, launch: { animation: { buffer: 'a' } } });
  return events.findIndex((event) => {
    try {
      audit.check(event, 50);
      return false;
    } catch {
      return true;
    }
  });
}

test('honest frames and expected values pass, but only where they were asked for', () => {
  const checked = [buffer, chunk(), expected, chunk()];
  const events = [animation(), frame, chunk(), frame, chunk(), ...checked];
  expect(firstRefused(events)).toBe(-1);
  expect(firstRefused(events, false)).toBe(0);
  expect(firstRefused(checked, false)).toBe(2);
});

test.each([
  ['an animation of another buffer', [animation({ name: 'b' })]],
  ['an animation of a buffer whose name only starts alike', [animation({ name: 'ab' })]],
  ['a second animation of one buffer', [animation(), animation()]],
  ['an animation of one frame', [animation({ passes: [0] })]],
  ['frames of nothing', [animation({ shape: [0] })]],
  ['a frame with no animation', [frame]],
  ['a frame too many', [animation(), frame, chunk(), frame, chunk(), frame]],
  ['a frame before the last is whole', [animation(), frame, chunk(3), frame]],
  ['a chunk past its frame', [animation(), frame, chunk(5)]],
  ['expected values of no buffer', [expected]],
  ['expected values twice', [buffer, chunk(), expected, chunk(), expected]],
])('%s is refused', (_, events) => {
  expect(firstRefused(events)).toBe(events.length - 1);
});

const MiB = 1024 ** 2;
const LIMITS = { deviceMemory: 1000, dataBytes: 2000, animationBytes: 8000, outputBytes: 3000 };
const sent =
  (...events) =>
  (audit) =>
    events.forEach((event) => audit.check(event, 0));
const bufferOf = (name, length) => ({ ...buffer, name, shape: [length], byteLength: length });
const file = (byteLength) => ({ type: 'file', byteLength });
const capture = (bytes) => ({
  type: 'capture',
  state: { ptxBytes: [1], parameterBytes: 1, regions: [{ bytes: bytes - 2 }] },
});
const phase = { type: 'phase' };

test.each([
  [
    'bytes of events',
    64 * MiB,
    (n) => (audit) => [1, n - 1].forEach((size) => audit.check(phase, size)),
  ],
  ['diagnostics', 10_000, (n) => sent(...Array(n).fill({ type: 'diagnostic' }))],
  ['bytes of buffers', 1000, (n) => sent(bufferOf('a', 1), bufferOf('b', n - 1))],
  ['bytes of files', 2000, (n) => sent(file(1), chunk(1), file(n - 1))],
  ['frames', 1001, (n) => sent(animation({ passes: Array(n).fill(0) }))],
  ['bytes of each of two frames', 4000, (n) => sent(animation({ shape: [n] }))],
  ['bytes of a capture', 256 * MiB + 1000, (n) => sent(capture(n))],
  [
    'captures',
    1,
    (n) =>
      sent(
        ...Array(n)
          .fill([capture(4), chunk()])
          .flat(),
      ),
  ],
  [
    "bytes of a worker's events, apart from payloads",
    64 * MiB,
    (n) => (audit) => {
      audit.checkRelayed(buffer, n - 1, 0);
      audit.checkRelayed(chunk(), 5, 4);
    },
  ],
  [
    'bytes of what a worker adds',
    64 * MiB + 6 * 3000,
    (n) => (audit) => {
      audit.checkRelayed({ type: 'output' }, 1, 0);
      audit.checkRelayed(undefined, n - 1, n - 100);
    },
  ],
])('%s: %d pass, and one more does not', (_, most, sending) => {
  const job = {
    limits: LIMITS,
    pictures: true,
    capture: 0,
    launch: { animation: { buffer: 'a' } },
  };
  sending(most)(new EventAudit(job));
  expect(() => sending(most + 1)(new EventAudit(job))).toThrow(/impossible|too many/);
});
