import { fixed, general, hexadecimal, scientific } from '../numeric/decimal.ts';
import type { Pointer, ThreadMemory } from './thread-memory.ts';

const CONVERSION =
  /%([-+ #0]*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?(?:v(2|3|4|8|16))?(h[hl]?|ll?|[zjt])?([diouxXeEfFgGaAcsp%])/g;
const FLOAT_KINDS = 'eEfFgGaA';
const WIDEST = 4096;
const INTEGER_BITS: Record<string, number> = { hh: 8, h: 16, hl: 32, '': 32 };

interface Spec {
  flags: string;
  precision: number | undefined;
  kind: string;
}

/** The sign or base that goes before any padding zeros, the digits, and whether zeros may pad them. */
type Parts = [prefix: string, body: string, padsWithZeros: boolean];

function signFor(negative: boolean, flags: string): string {
  return negative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function integerParts(value: bigint, { flags, precision, kind }: Spec): Parts {
  const base = kind === 'o' ? 8 : 'xX'.includes(kind) ? 16 : 10;
  const size = value < 0n ? -value : value;
  let digits = (size === 0n && precision === 0 ? '' : size.toString(base)).padStart(
    precision ?? 1,
    '0',
  );
  if (flags.includes('#') && base === 8 && !digits.startsWith('0')) digits = `0${digits}`;
  const marker = flags.includes('#') && base === 16 && size > 0n ? '0x' : '';
  return [
    'di'.includes(kind) ? signFor(value < 0n, flags) : marker,
    digits,
    precision === undefined,
  ];
}

function floatParts(bytes: DataView, { flags, precision, kind }: Spec): Parts {
  const size = Math.abs(
    bytes.byteLength === 4 ? bytes.getFloat32(0, true) : bytes.getFloat64(0, true),
  );
  const sign = signFor(bytes.getInt8(bytes.byteLength - 1) < 0, flags);
  if (!Number.isFinite(size)) return [sign, Number.isNaN(size) ? 'nan' : 'inf', false];
  if ('aA'.includes(kind)) return [`${sign}0x`, hexadecimal(size, precision).slice(2), true];
  const format = 'fF'.includes(kind) ? fixed : 'eE'.includes(kind) ? scientific : general;
  return [sign, format(size, precision ?? 6, flags.includes('#')), true];
}

function pad([prefix, body, padsWithZeros]: Parts, width: number, { flags, kind }: Spec): string {
  const room = Math.min(Math.abs(width), WIDEST);
  const toTheLeft = width < 0 || flags.includes('-');
  const zeros = padsWithZeros && !toTheLeft && flags.includes('0');
  const plain = prefix + (zeros ? body.padStart(room - prefix.length, '0') : body);
  const cased = /[A-Z]/.test(kind) ? plain.toUpperCase() : plain;
  return toTheLeft ? cased.padEnd(room) : cased.padStart(room);
}

function unsignedOf(bytes: DataView): bigint {
  let value = 0n;
  for (let at = bytes.byteLength - 1; at >= 0; at--)
    value = (value << 8n) | BigInt(bytes.getUint8(at));
  return value;
}

/**
 * Formats as the host's C library does for a card, and OpenCL's vectors (`%v4hlf`) with commas.
 * `count` is what printf returns on a card: the arguments used.
 */
export function formatPrintf(
  thread: Pick<ThreadMemory, 'bytes' | 'text'>,
  format: Pointer,
  args: Pointer,
): { text: string; count: number } {
  if (format[0] === 0 && format[1] === 0) return { text: '', count: -1 };
  let [offset, count] = [0, 0];
  /** An argument is aligned to its size, and a vector of three takes the room of four. */
  const next = (bytes: number, elements = 1): DataView[] => {
    const size = bytes * (elements === 3 ? 4 : elements);
    const start = Math.ceil(offset / size) * size;
    count++;
    offset = start + size;
    return Array.from({ length: elements }, (_, at) =>
      thread.bytes(args, start + at * bytes, bytes),
    );
  };
  const amount = (text: string): number =>
    text === '*' ? next(4)[0]!.getInt32(0, true) : Number(text);

  const partsOf = (bytes: DataView, spec: Spec, bits: number): Parts => {
    const { kind, precision } = spec;
    if (FLOAT_KINDS.includes(kind)) return floatParts(bytes, spec);
    const value = unsignedOf(bytes);
    if (kind === 'c') return ['', String.fromCharCode(bytes.getUint8(0)), false];
    if (kind === 'p') return ['', value ? `0x${value.toString(16)}` : '(nil)', false];
    if (kind === 's') {
      const pointer: Pointer = [Number(value & 0xffffffffn), Number(value >> 32n)];
      return ['', value ? thread.text(pointer, precision) : '(null)', false];
    }
    const isSigned = 'di'.includes(kind);
    return integerParts(isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value), spec);
  };

  const text = thread.text(format).replace(CONVERSION, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', widthText = '0', precisionText, elements, length = '', kind = ''] = groups;
    if (kind === '%') return '%';
    const width = amount(widthText);
    const places = precisionText === undefined ? -1 : amount(precisionText);
    const spec = { flags, kind, precision: places < 0 ? undefined : Math.min(places, WIDEST) };
    const bits = kind === 'c' ? 32 : (INTEGER_BITS[length] ?? 64);
    const isFloat = FLOAT_KINDS.includes(kind);
    // A scalar is promoted to an int or a double, and a vector's elements are not.
    const values = elements
      ? next(Math.max(bits / 8, isFloat ? 4 : 1), Number(elements))
      : next(isFloat || bits === 64 || 'sp'.includes(kind) ? 8 : 4);
    return values.map((bytes) => pad(partsOf(bytes, spec, bits), width, spec)).join(',');
  });
  return { text, count };
}
