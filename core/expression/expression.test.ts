import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Scratch } from '../../e2e/testing/files.ts';
import { findToolchain } from '../../server/toolchain/toolchain.ts';
import { RunFailure } from '../diagnostics.ts';
import { evaluate, launchScope } from '../launch/scope.ts';
import { DEFAULT_LIMITS } from '../limits.ts';
import { random, seedFor } from './random.ts';

const value = (source, constants = {}) =>
  evaluate(
    source,
    'here',
    launchScope({ constants, steps: [] }, DEFAULT_LIMITS, () => {}),
  );

test('precedence and arithmetic are those of C on doubles', ({ onTestFinished }) => {
  const operators = fc.constantFrom('+', '-', '*', '<', '>=', '==', '!=', '&&', '||');
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.nat(40).map((n) => (n / 4).toFixed(2)),
      fc.tuple(tie('expression'), operators, tie('expression')).map((parts) => parts.join(' ')),
      fc.tuple(tie('expression'), fc.integer({ min: 1, max: 9 })).map(([a, b]) => `${a} / ${b}.0`),
      fc
        .tuple(tie('expression'), tie('expression'), tie('expression'))
        .map(([a, b, c]) => `${a} ? ${b} : ${c}`),
      fc
        .tuple(fc.constantFrom('', '- ', '!', 'floor', 'round', 'fabs'), tie('expression'))
        .map(([f, a]) => `${f}(${a})`),
    ),
  }));
  const sources = fc.sample(expression, 400);
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const prints = sources.map((source) => `printf("%.17g\\n", (double)(${source}));`).join('\n');
  const program = scratch.write(
    'oracle.c',
    `#include <math.h>\n#include <stdio.h>\nint main() { ${prints} }`,
  );
  execFileSync(findToolchain().cxx, ['-w', '-x', 'c', program, '-o', `${program}.out`, '-lm']);
  const expected = execFileSync(`${program}.out`, { encoding: 'utf8' }).trim().split('\n');
  expect(sources.map((source) => value(source) + 0)).toEqual(
    expected.map((text) => Number(text) + 0),
  );
});

test.each([
  ['7 / 2', 3.5],
  ['-7 % 3', -1],
  ['cdiv(1000, 256)', 4],
  ['1 << 40', 1099511627776],
  ['(1 << 40 | 5) & 7', 5],
  ['0x10 + 1.5f + 2u', 19.5],
  ['max(1, 5, 3)', 5],
  ['sum(k, 4, sum(j, k, 1))', 6],
  ['half * 2', 10],
])('%s is %d', (source, expected) => {
  expect(value(source, { half: 'whole / 2', whole: 10 })).toBe(expected);
});

test.each([
  ['lenght', /lenght is not defined\. Did you mean length/],
  ['sqr(2)', /no function sqr\. Did you mean sqrt/],
  ['pow(2)', /takes 2 arguments, not 1/],
  ['1 +', /here:/],
  ['constructor', /not defined/],
  ['length.constructor("return 1")()', /plain name/],
  ['loop', /depends on itself/],
  ['rand()', /fill and expect only/],
  [`${'('.repeat(5000)}1${')'.repeat(5000)}`, /--max-expression-depth/],
])('a mistake is named (%#)', (source, message) => {
  expect(() => value(source, { length: 1, loop: 'loop + 1' })).toThrow(message);
});

test('spaces that were pasted from a page are spaces', () => {
  expect(value('4\u00a0*\u2009cdiv(n,\u202f32)', { n: 33 })).toBe(8);
});

test('any text gives a number or a clear error', () => {
  const piece = fc.constantFrom(
    ...'1 .5 n ( ) [ ] , ? : + - ! . " sum len cdiv 0x e \\ é this'.split(' '),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      try {
        expect(value(pieces.join(''), { n: 2 })).toBeTypeOf('number');
      } catch (error) {
        expect(error).toBeInstanceOf(RunFailure);
      }
    }),
    { numRuns: 2000 },
  );
});

test('rand() keeps the numbers that stored launches rely on', () => {
  const draws = [0, 1, 2].map((element) => random(seedFor('points'), element, 0));
  expect(draws).toEqual([0.76892743839094, 0.6774097030482907, 0.4501690934928875]);
});

test('rand() is even over [0, 1)', () => {
  const tenths = Array(10).fill(0);
  for (let element = 0; element < 100_000; element++)
    tenths[Math.floor(10 * random(seedFor('a'), element, 0))]++;
  const chiSquared = tenths.reduce((sum, count) => sum + (count - 10_000) ** 2 / 10_000, 0);
  expect(chiSquared).toBeLessThan(27.9); // The 99.9th percentile for nine degrees of freedom.
});
