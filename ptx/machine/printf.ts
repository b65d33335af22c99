import { fixed, general, hexadecimal, scientific } from '../numeric/decimal.ts';
import type { Pointer, ThreadMemory } from './thread-memory.ts';

const CONVERSION = /%([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(hh?|ll?|[zjt])?([diouxXeEfFgGaAcsp%])/g;
const WIDEST = 4096;
const INTEGER_BITS: Record<string, number> = { hh: 8, h: 16, '': 32 };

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
  const size = Math.abs(bytes.getFloat64(0, true));
  const sign = signFor(bytes.getInt8(7) < 0, flags);
  if (!Number.isFinite(size)) return [sign, Number.isNaN(size) ? 'nan' : 'inf', false];
  if ('aA'.includes(kind)) return [`${sign}0x`, hexadecimal(size, precision).slice(2), true];
  const format = 'fF'.includes(kind) ? fixed : 'eE'.includes(kind) ? scientific : general;
  return [sign, format(size, precision ?? 6, flags.includes('#')), true];
}

/** Formats as the host's C library does for a card. `count` is what printf returns there: the arguments used. */
export function formatPrintf(
  thread: ThreadMemory,
  format: Pointer,
  args: Pointer,
): { text: string; count: number } {
  if (format[0] === 0 && format[1] === 0) return { text: '', count: -1 };
  let [offset, count] = [0, 0];
  const next = (bytes: number): DataView => {
    count++;
    offset = Math.ceil(offset / bytes) * bytes + bytes;
    return thread.bytes(args, offset - bytes, bytes);
  };
  const amount = (text: string): number =>
    text === '*' ? next(4).getInt32(0, true) : Number(text);

  const partsOf = (spec: Spec, length: string): Parts => {
    const { kind, precision } = spec;
    if (kind === 'c') return ['', String.fromCharCode(next(4).getUint8(0)), false];
    if ('eEfFgGaA'.includes(kind)) return floatParts(next(8), spec);
    const bits = 'sp'.includes(kind) ? 64 : (INTEGER_BITS[length] ?? 64);
    const value = bits === 64 ? next(8).getBigUint64(0, true) : BigInt(next(4).getUint32(0, true));
    if (kind === 'p') return ['', value ? `0x${value.toString(16)}` : '(nil)', false];
    if (kind === 's')
      return [
        '',
        value
          ? thread.text([Number(value & 0xffffffffn), Number(value >> 32n)], precision)
          : '(null)',
        false,
      ];
    return integerParts(
      'di'.includes(kind) ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value),
      spec,
    );
  };

  const text = thread.text(format).replace(CONVERSION, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', widthText = '0', precisionText, length = '', kind = ''] = groups;
    if (kind === '%') return '%';
    const width = amount(widthText);
    const places = precisionText === undefined ? -1 : amount(precisionText);
    const [prefix, body, padsWithZeros] = partsOf(
      { flags, kind, precision: places < 0 ? undefined : Math.min(places, WIDEST) },
      length,
    );
    const room = Math.min(Math.abs(width), WIDEST);
    const toTheLeft = width < 0 || flags.includes('-');
    const plain =
      prefix +
      (padsWithZeros && !toTheLeft && flags.includes('0')
        ? body.padStart(room - prefix.length, '0')
        : body);
    const cased = /[A-Z]/.test(kind) ? plain.toUpperCase() : plain;
    return toTheLeft ? cased.padEnd(room) : cased.padStart(room);
  });
  return { text, count };
}
