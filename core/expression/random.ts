/**
 * `rand()` is a pure function of the buffer's name, the element and the draw within it.
 * Stored launches depend on these exact numbers: they must never change.
 */

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

export function seedFor(name: string): number {
  let seed = 0x9e3779b9;
  for (let index = 0; index < name.length; index++) seed = mix(seed ^ name.charCodeAt(index));
  return seed;
}

// Keeps the result below 1 after it is rounded to f32.
const BELOW_ONE = 1 - 2 ** -24;

export function random(seed: number, element: number, draw: number): number {
  const stream = mix(seed + Math.imul(draw, 0x9e3779b9));
  const high = mix(mix(element ^ stream) + stream);
  const low = mix(high ^ mix(element + 0x7f4a7c15));
  return (((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53) * BELOW_ONE;
}
