import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TimeSpent } from './time-spent.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

test.each([
  ['upload 10', /^Filling/],
  ['upload 1, run 9', /never ends/],
  ['upload 1, run 1, download 8', /^Reading and checking/],
  ['upload 1, run 1, download 1, measure 7', /^Measuring/],
  ['upload 1, run 7, download 1, waiting 1', /never ends/],
  ['run 4, waiting 3, download 0, waiting 2, download 1', /connection/],
])('a timeout after %s blames what took longest in all', (course, blamed) => {
  const parts = course.split(', ').map((part) => part.split(' '));
  const spent = new TimeSpent(parts[0][0]);
  for (const [activity, seconds] of parts) {
    spent.turnTo(activity);
    vi.advanceTimersByTime(1000 * Number(seconds));
  }
  expect(spent.tooLong()).toMatch(blamed);
});
