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
  ['frames past the memory limit', [animation({ shape: [4001] })]],
  ['too many frames', [animation({ passes: Array(1002).fill(0) })]],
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
