import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunFailure } from '../diagnostics.ts';
import { parseLaunch } from './schema.ts';
import { formatLaunch, locateField, parseLaunchText } from './text.ts';

test('formatting keeps every value', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(JSON.parse(formatLaunch(value))).toEqual(JSON.parse(JSON.stringify(value)));
    }),
  );
});

test('any JSON is a launch or a clear error', () => {
  const key = fc.constantFrom(
    'steps',
    'kernel',
    'repeat',
    'buffers',
    'type',
    'shape',
    'args',
    '__proto__',
  );
  fc.assert(
    fc.property(fc.object({ key, maxDepth: 4 }), (value) => {
      try {
        expect(parseLaunch(value).steps.length).toBeGreaterThan(0);
      } catch (error) {
        expect(error).toBeInstanceOf(RunFailure);
      }
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['', /it is empty/],
  ['{"steps": [1,]}', /comma too many/],
  ['{“steps”: []}', /straight double quotes/],
  ['// why\n{}', /no comments/],
  ['['.repeat(100_000), /not valid JSON/],
])('text that is not JSON is explained (%#)', (text, message) => {
  expect(() => parseLaunchText({ name: 'l.json', text })).toThrow(message);
});

test('a field is found, or else what should hold it', () => {
  const text = '{\n "steps": [\n  { "threads": [1, 2] }\n ]\n}';
  expect(locateField(text, 'steps[0].threads[1]')).toEqual({ line: 3, column: 20 });
  expect(locateField(text, 'steps[0].groups')).toEqual({ line: 3, column: 3 });
});
