import fc from 'fast-check';
import { expect, test } from 'vitest';
import { merge } from './pages.ts';

const isSame = (a, b) => Buffer.compare(a, b) === 0;
const LENGTH = 3 * 65_536 + 5;
// Few enough that the two sides often meet, and on both sides of each page's edge.
const place = fc.constantFrom(0, 1, 7, 65_535, 65_536, 70_000, 131_071, 196_608, LENGTH - 1);
const places = fc.uniqueArray(place, { maxLength: 3 });

test("a partner's writes are taken over, unless it touched a byte that was changed here", () => {
  const verdicts = new Set();
  const property = fc.property(places, places, places, (written, theyWrote, theyRead) => {
    const [ours, before, theirs, marks] = [1, 1, 1, 0].map((value) =>
      new Uint8Array(LENGTH + 3).fill(value).subarray(0, LENGTH),
    );
    for (const at of written) ours[at] = 2;
    for (const at of theyWrote) theirs[at] = 3;
    for (const at of [...theyWrote, ...theyRead]) marks[at] = 0xff;
    const isIndependent = written.every((at) => marks[at] === 0);
    const wanted = ours.slice();
    if (isIndependent) for (const at of theyWrote) wanted[at] = 3;

    expect(merge([[ours, before, theirs, marks]], isSame)).toBe(isIndependent);
    expect(Buffer.compare(ours, wanted)).toBe(0);
    verdicts.add(isIndependent);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(verdicts.size).toBe(2);
});
