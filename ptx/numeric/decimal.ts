import { exact } from './exact.ts';

/** C's conversions of a finite, unsigned double. JavaScript's own round ties up, and stop at 1e21. */

/** `value` times 10^`places`, rounded to the nearest integer with ties to even. */
function scaled(value: number, places: number): bigint {
  const [significand, exponent] = exact(value);
  const top =
    significand * 2n ** BigInt(Math.max(exponent, 0)) * 10n ** BigInt(Math.max(places, 0));
  const bottom = 2n ** BigInt(Math.max(-exponent, 0)) * 10n ** BigInt(Math.max(-places, 0));
  const [whole, twiceRest] = [top / bottom, 2n * (top % bottom)];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
}

function withPoint(digits: string, places: number, keepPoint: boolean): string {
  const padded = digits.padStart(places + 1, '0');
  const split = padded.length - places;
  return places > 0 || keepPoint ? `${padded.slice(0, split)}.${padded.slice(split)}` : padded;
}

export function fixed(value: number, places: number, keepPoint: boolean): string {
  return withPoint(String(scaled(value, places)), places, keepPoint);
}

/** The first `places + 1` digits, and the power of ten of the first. */
function leading(value: number, places: number): [digits: string, exponent: number] {
  if (value === 0) return ['0', 0];
  // The logarithm may be off by one, and rounding may carry into a new digit.
  for (let exponent = Math.floor(Math.log10(value)) - 1; ; exponent++) {
    const digits = String(scaled(value, places - exponent));
    if (digits.length <= places + 1) return [digits, exponent];
  }
}

export function scientific(value: number, places: number, keepPoint: boolean): string {
  const [digits, exponent] = leading(value, places);
  return `${withPoint(digits, places, keepPoint)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export function general(value: number, precision: number, keepZeros: boolean): string {
  const places = Math.max(precision, 1) - 1;
  const [, exponent] = leading(value, places);
  const text =
    exponent >= -4 && exponent <= places
      ? fixed(value, places - exponent, keepZeros)
      : scientific(value, places, keepZeros);
  return keepZeros || !text.includes('.') ? text : text.replace(/\.?0*(?=e|$)/, '');
}

export function hexadecimal(value: number, places: number | undefined): string {
  const [significand, exponent] = exact(value);
  const dropped = BigInt(4 * Math.max(0, 13 - (places ?? 13)));
  const half = (1n << dropped) >> 1n;
  const rounded = half
    ? (significand + half - 1n + ((significand >> dropped) & 1n)) >> dropped
    : significand;
  const digits = rounded.toString(16).padStart(14 - Number(dropped) / 4, '0');
  const fraction =
    places === undefined ? digits.slice(1).replace(/0+$/, '') : digits.slice(1).padEnd(places, '0');
  const power = value === 0 ? 0 : exponent + 52;
  return `0x${digits.charAt(0)}${fraction && '.'}${fraction}p${power < 0 ? '' : '+'}${power}`;
}
