import { expect, test } from 'vitest';
import { reflect } from './reflect.ts';
test('a variable may be called block', () => {
  const source =
    '@compute @workgroup_size(8) fn k(@builtin(workgroup_id) block: vec3u) { _ = block.x; }';
  expect(reflect(source, {}).entryPoints[0].signature.threads).toEqual([8, 1, 1]);
});

const kernelsIn = (source) =>
  reflect(source, {}).entryPoints.map(({ signature }) => [signature.name, signature.threads]);
const kernel = (name, size = 8) => `@compute @workgroup_size(${size}) fn ${name}() {}`;

test.each([
  ['one inside another', `/* a /* b */ ${kernel('old')} */ ${kernel('k')}`],
  ['a line comment inside a block', `/* // */ ${kernel('k')}`],
  ['a block inside a line comment', `// /*\n${kernel('k')}`],
  ['marks that overlap', `/*/ /**/ ${kernel('old')} **/ ${kernel('k')}`],
  ['never closed', `${kernel('k')} /* /* ${kernel('old')}`],
])('comments hide just what they hold: %s', (_, source) => {
  expect(kernelsIn(source)).toEqual([['k', [8, 1, 1]]]);
});

test('a size may come from constants of any alphabet, through calls within calls', () => {
  const source = `const größe = 4; const Δ = 2; ${kernel('k', 'größe * Δ, max(1, min(2, 3)),')}`;
  expect(kernelsIn(source)).toEqual([['k', [8, 2, 1]]]);
});
