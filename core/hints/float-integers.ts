import type { ExpectationReport } from '../launch/expect.ts';
import type { Elements } from '../scalar.ts';
import { formatCount } from '../wording.ts';

/** Whole numbers that are too large for a float to hold each of them. */

const LIMIT = 2 ** 24;
const SAMPLES = 50;

export const FLOAT_LIMIT = `A float holds every whole number only up to 2²⁴ = ${formatCount(LIMIT)}.`;

/** 1e9 or 2³¹ is a stand-in for "very large", not a count. */
function isRound(value: number): boolean {
  const size = Math.abs(value);
  return (
    Math.fround(Number(value.toPrecision(4))) === Math.fround(value) ||
    Math.fround(size) === 2 ** Math.round(Math.log2(size))
  );
}

function isLostInFloat(value: number): boolean {
  return Number.isSafeInteger(value) && Math.fround(value) !== value;
}

export function isLostArgument(value: number): boolean {
  return isLostInFloat(value) && (Math.abs(value) < 2 * LIMIT || !isRound(value));
}

/** An element that a fill of whole numbers loses, from a sample of them. */
export function findLostFill(
  length: number,
  valueAt: (index: number) => number,
): number | undefined {
  const spread = Array.from({ length: SAMPLES }, (_, at) => Math.floor((at * length) / SAMPLES));
  const sample = [...spread, length - 2, length - 1].filter((index) => index >= 0);
  if (!sample.every((index) => Number.isSafeInteger(valueAt(index)))) return undefined;
  return sample.find((index) => isLostArgument(valueAt(index)));
}

/** Whether a buffer's mistakes are those of whole numbers that went through a float. */
export function missesAsFloat({ first }: ExpectationReport, holdsFloats: boolean): boolean {
  return (
    first.length > 0 &&
    first.every((mistake) => {
      const [expected, actual] = [Number(mistake.expected), Number(mistake.actual)];
      if (!Number.isSafeInteger(expected) || Math.abs(expected) <= LIMIT) return false;
      const isNear = Math.abs(actual - expected) < 1e-3 * Math.abs(expected);
      return (
        Math.abs(actual) === LIMIT || (isNear && (holdsFloats || Math.fround(actual) === actual))
      );
    })
  );
}

export function areWhole(values: Elements): boolean {
  for (let index = 0; index < values.length; index++)
    if (!Number.isInteger(values[index])) return false;
  return true;
}

/** In a buffer of whole numbers, the first that has reached the limit. */
export function findPastLimit(values: Elements): number | undefined {
  for (let index = 0; index < values.length; index++) {
    const size = Math.abs(Number(values[index]));
    if (size === LIMIT || (size > LIMIT && Number.isSafeInteger(size) && !isRound(size)))
      return areWhole(values) ? index : undefined;
  }
  return undefined;
}
