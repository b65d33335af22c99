import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lifetime } from './lifetime.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

test('a slow start uses none of the idle time, and a run starts it again', () => {
  const lifetime = new Lifetime({ idleExit: 600 }, pino({ enabled: false }));
  const secondsLeft = (idleSeconds) => lifetime.remaining(1000 * idleSeconds).idleExitInMs / 1000;
  vi.advanceTimersByTime(700_000);
  expect(secondsLeft(700)).toBe(600);
  void lifetime.over({ idleMs: 700_000 });
  vi.advanceTimersByTime(100_000);
  expect([secondsLeft(800), secondsLeft(20)]).toEqual([500, 580]);
});
