import type { Builder } from './builder.ts';
import type { Word } from './ir.ts';

/** Integer arithmetic on values of one or two words, low word first. */

type Value = readonly Word[];

export function addWords(b: Builder, x: Value, y: Value): Word[] {
  const low = b.op('add', x[0]!, y[0]!);
  if (x.length === 1) return [low];
  // A true comparison is -1, so subtracting it adds the carry.
  return [low, b.op('sub', b.op('add', x[1]!, y[1]!), b.op('ltU', low, y[0]!))];
}

export function subtractWords(b: Builder, x: Value, y: Value): Word[] {
  const low = b.op('sub', x[0]!, y[0]!);
  if (x.length === 1) return [low];
  return [low, b.op('add', b.op('sub', x[1]!, y[1]!), b.op('ltU', x[0]!, y[0]!))];
}

export function multiplyWords(b: Builder, x: Value, y: Value): Word[] {
  if (x.length === 1) return [b.op('mul', x[0]!, y[0]!)];
  const [low, carried] = multiplyWide(b, x[0]!, y[0]!, false);
  const crossed = b.op('add', b.op('mul', x[1]!, y[0]!), b.op('mul', x[0]!, y[1]!));
  return [low!, b.op('add', carried!, crossed)];
}

export function multiplyWide(b: Builder, x: Word, y: Word, signed: boolean): Word[] {
  // Nearly every index is scaled by a power of two.
  const power = Math.log2(b.constantOf(y) ?? 0);
  if (Number.isInteger(power) && power > 0) {
    return [b.by('shl', x, power), b.by(signed ? 'shrS' : 'shrU', x, 32 - power)];
  }
  return [b.op('mul', x, y), b.op(signed ? 'mulHighS' : 'mulHighU', x, y)];
}

export function equalWords(b: Builder, x: Value, y: Value): Word {
  return x.map((word, at) => b.op('eq', word, y[at]!)).reduce((all, one) => b.op('and', all, one));
}

export function lessWords(b: Builder, x: Value, y: Value, signed: boolean): Word {
  const top = b.op(signed ? 'ltS' : 'ltU', x.at(-1)!, y.at(-1)!);
  if (x.length === 1) return top;
  return b.op('select', b.op('eq', x[1]!, y[1]!), b.op('ltU', x[0]!, y[0]!), top);
}

export function zeros(b: Builder, like: Value): Word[] {
  return like.map(() => b.constant(0));
}

export function signOf(b: Builder, x: Value): Word {
  return b.by('shrS', x.at(-1)!, 31);
}

export function negateIf(b: Builder, condition: Word, x: Value): Word[] {
  return b.select(condition, subtractWords(b, zeros(b, x), x), x);
}

/** The word of `high:low` that a shift by 0 to 31 leaves in the high place (left) or the low one. */
export function funnel(b: Builder, low: Word, high: Word, count: Word, left: boolean): Word {
  const known = b.constantOf(count) ?? 0;
  if (known > 0 && known < 32) {
    const up = left ? known : 32 - known;
    return b.op('or', b.by('shl', high, up), b.by('shrU', low, 32 - up));
  }
  const rest = b.by('xor', count, 31);
  return left
    ? b.op('or', b.op('shl', high, count), b.op('shrU', b.by('shrU', low, 1), rest))
    : b.op('or', b.op('shrU', low, count), b.op('shl', b.by('shl', high, 1), rest));
}

/** Any count is allowed: past the width, all bits are shifted out. */
export function shiftWords(
  b: Builder,
  kind: 'shl' | 'shrU' | 'shrS',
  x: Value,
  count: Word,
): Word[] {
  const fill = kind === 'shrS' ? signOf(b, x) : b.constant(0);
  const small = b.by('and', count, 31);
  const withinWord = b.by('ltU', count, 32);
  if (x.length === 1) return [b.op('select', withinWord, b.op(kind, x[0]!, small), fill)];
  const left = kind === 'shl';
  const moved = b.op(kind, x[left ? 0 : 1]!, small);
  const joined = funnel(b, x[0]!, x[1]!, small, left);
  const crossed = b.op('select', b.by('ltU', count, 64), moved, fill);
  return left
    ? b.select(withinWord, [moved, joined], [fill, crossed])
    : b.select(withinWord, [joined, moved], [crossed, fill]);
}
