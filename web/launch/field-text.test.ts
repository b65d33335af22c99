import { expect, test } from 'vitest';
import { fromValue, toArgument, toSizes, toSwaps, toValues } from './field-text.ts';

test.each([
  [toSizes, 'cdiv(n, 16), 4,', ['cdiv(n, 16)', 4]],
  [toSizes, '[1, 2, 3, 4]', [1, 2, '3, 4']],
  [toSizes, ' ', undefined],
  [toValues, '[[1, 2], [n, 18446744073709551615]]', [1, 2, 'n', '18446744073709551615']],
  [toValues, 'a[i] + b[i]', 'a[i] + b[i]'],
  [
    toSwaps,
    'a b, c <-> d',
    [
      ['a', 'b'],
      ['c', 'd'],
    ],
  ],
  [toArgument, '{ "localBytes": "n * 4" }', { localBytes: 'n * 4' }],
])('what is typed becomes launch JSON (%#)', (read, text, value) => {
  expect(read(text)).toEqual(value);
});

test('an argument reads back as it is shown', () => {
  const value = { size: [1, 'n > 1 ? max(n, 2) : 3'], inner: { on: true, data: null } };
  expect(toArgument(fromValue(value))).toEqual(value);
});
