import type { Triple } from './device.ts';

/** Blocks in a grid and threads in a block are numbered with x fastest. */

export function flatIndex([x, y, z]: Triple, [width, height]: Triple): number {
  return x + width * (y + height * z);
}

export function tripleAt(flat: number, [width, height]: Triple): Triple {
  return [flat % width, Math.floor(flat / width) % height, Math.floor(flat / (width * height))];
}
