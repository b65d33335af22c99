import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ScrollAxis } from './scroll-axis.ts';

test('any row of any table can be scrolled into view', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 2 ** 24 }),
      fc.double({ min: 0, max: 1, noNaN: true }),
      (count, share) => {
        const axis = new ScrollAxis(count, 24, 300);
        const row = Math.round(share * (count - 1));
        const scroll = Math.max(
          0,
          Math.min(Math.round(axis.scrollToCentre(row)), axis.length - 300),
        );
        expect(axis.visible(scroll).items).toContain(row);
        expect(axis.length).toBeLessThan(2 ** 24);
      },
    ),
  );
});
