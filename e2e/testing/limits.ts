import { expect, test } from 'vitest';

export const [KiB, MiB] = [1024, 1024 ** 2];
export const x = (length) => 'x'.repeat(length);
export const times = (length, make) => Array.from({ length }, (_, at) => make(at));
export const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

export async function bothSides(most, attempt, refusal) {
  await attempt(most);
  await expect((async () => attempt(most + 1))()).rejects.toThrow(refusal);
}

/** Each row is a name, the most that is taken, what tries a number, and the error for one more. */
export const eachLimit = (rows, testing = test) =>
  testing.each(rows)('%s: %d', (_, most, attempt, refusal) => bothSides(most, attempt, refusal));
