import type { Builder } from '../program/builder.ts';
import type { Decoder, Definition } from '../program/decoder.ts';
import type { Word } from '../program/ir.ts';
import { primitive } from '../program/primitives.ts';
import { U32 } from '../program/types.ts';
import { equalWords, funnel, shiftWords, signOf, zeros } from '../program/wide.ts';

/** PTX ISA, "Logic and Shift Instructions", and the integer instructions that work on bits. */

const LOGICAL = /^(?:pred|b16|b32|b64)$/;
const WHOLE_WORDS = /^b(?:32|64)$/;

const REVERSE = primitive('brev', (word) => {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((word >>> bit) & 1);
  return reversed;
});

const PERMUTE = primitive('prmt', (low, high, selectors) => {
  let result = 0;
  for (let place = 0; place < 4; place++) {
    const selector = selectors >>> (4 * place);
    const byte = ((selector & 4 ? high : low) >>> (8 * (selector & 3))) & 0xff;
    result |= (selector & 8 ? (byte & 0x80 ? 0xff : 0) : byte) << (8 * place);
  }
  return result;
});

const FIND_NTH_SET = primitive('fns', (mask, base, offset) => {
  if (offset === 0) return (mask >>> base) & 1 ? base : -1;
  let remaining = Math.abs(offset);
  for (let bit = base; bit >= 0 && bit < 32; bit += Math.sign(offset)) {
    if ((mask >>> bit) & 1 && --remaining === 0) return bit;
  }
  return -1;
});

function logical(name: 'and' | 'or' | 'xor'): Definition {
  return (d, b) => {
    const type = d.type(LOGICAL);
    const other = d.read(2, type);
    d.write(
      0,
      d.read(1, type).map((word, at) => b.op(name, word, other[at]!)),
    );
  };
}

function leadingZeros(b: Builder, [low, high]: Word[]): Word {
  if (high === undefined) return b.op('clz', low!);
  return b.op('select', b.by('eq', high, 0), b.by('add', b.op('clz', low!), 32), b.op('clz', high));
}

/** `length` ones, starting at `position`. */
function fieldMask(b: Builder, like: Word[], position: Word, length: Word): Word[] {
  const above = shiftWords(
    b,
    'shl',
    like.map(() => b.constant(-1)),
    length,
  );
  return shiftWords(
    b,
    'shl',
    above.map((word) => b.not(word)),
    position,
  );
}

function countOperand(d: Decoder, b: Builder, index: number, mode: 'clamp' | 'wrap'): Word {
  return mode === 'wrap'
    ? b.by('and', d.word(index, U32), 31)
    : b.by('minU', d.word(index, U32), 32);
}

export const BITS: Record<string, Definition> = {
  and: logical('and'),
  or: logical('or'),
  xor: logical('xor'),
  not(d, b) {
    d.write(
      0,
      d.read(1, d.type(LOGICAL)).map((word) => b.not(word)),
    );
  },
  cnot(d, b) {
    const x = d.read(1, d.type(/^b/));
    d.write(0, [b.by('and', equalWords(b, x, zeros(b, x)), 1)]);
  },
  lop3(d, b) {
    const type = d.type(/^b32$/);
    const table = b.constantOf(d.word(4, U32));
    if (table === undefined) throw d.malformed('its table must be a number');
    const choose = (operand: number, row: number): Word =>
      operand > 3
        ? b.constant(-((table >> row) & 1))
        : b.op(
            'select',
            d.word(operand, type),
            choose(operand + 1, 2 * row + 1),
            choose(operand + 1, 2 * row),
          );
    d.write(0, [choose(1, 0)]);
  },
  shl(d, b) {
    d.write(0, shiftWords(b, 'shl', d.read(1, d.type(/^b/)), d.word(2, U32)));
  },
  shr(d, b) {
    const type = d.type(/^[bsu]\d/);
    d.write(0, shiftWords(b, type.signed ? 'shrS' : 'shrU', d.read(1, type), d.word(2, U32)));
  },
  shf(d, b) {
    const left = d.need('l', 'r') === 'l';
    const count = countOperand(d, b, 3, d.need('clamp', 'wrap'));
    const type = d.type(/^b32$/);
    const [low, high] = [d.word(1, type), d.word(2, type)];
    d.write(0, [
      b.op('select', b.by('eq', count, 32), left ? low : high, funnel(b, low, high, count, left)),
    ]);
  },
  popc(d, b) {
    const counts = d.read(1, d.type(WHOLE_WORDS)).map((word) => b.op('popc', word));
    d.write(0, [counts.reduce((total, count) => b.op('add', total, count))]);
  },
  clz(d, b) {
    d.write(0, [leadingZeros(b, d.read(1, d.type(WHOLE_WORDS)))]);
  },
  bfind(d, b) {
    const type = d.type(/^[su](?:32|64)$/);
    const x = d.read(1, type);
    const leading = leadingZeros(
      b,
      type.signed ? x.map((word) => b.op('xor', word, signOf(b, x))) : x,
    );
    const found = d.has('shiftamt') ? leading : b.op('sub', b.constant(type.bits - 1), leading);
    d.write(0, [b.op('or', found, b.by('eq', leading, type.bits))]);
  },
  brev(d, b) {
    d.write(
      0,
      d
        .read(1, d.type(WHOLE_WORDS))
        .flatMap((word) => b.apply(REVERSE, [word]))
        .reverse(),
    );
  },
  bfe(d, b) {
    const type = d.type(/^[su](?:32|64)$/);
    const [position, length] = [2, 3].map((at) => b.by('and', d.word(at, U32), 0xff)) as [
      Word,
      Word,
    ];
    const shifted = shiftWords(b, type.signed ? 'shrS' : 'shrU', d.read(1, type), position);
    const keep = fieldMask(b, shifted, b.constant(0), length);
    let fill = b.constant(0);
    if (type.signed) {
      const [top] = shiftWords(b, 'shrS', shifted, b.by('sub', length, 1));
      fill = b.op('and', b.extend(top!, 1, true), b.op('ltU', b.constant(0), length));
    }
    d.write(
      0,
      shifted.map((word, at) => b.op('select', keep[at]!, word, fill)),
    );
  },
  bfi(d, b) {
    const type = d.type(WHOLE_WORDS);
    const [position, length] = [3, 4].map((at) => b.by('and', d.word(at, U32), 0xff)) as [
      Word,
      Word,
    ];
    const field = shiftWords(b, 'shl', d.read(1, type), position);
    const mask = fieldMask(b, field, position, length);
    d.write(
      0,
      d.read(2, type).map((word, at) => b.op('select', mask[at]!, field[at]!, word)),
    );
  },
  bmsk(d, b) {
    const mode = d.need('clamp', 'wrap');
    d.type(/^b32$/);
    d.write(0, fieldMask(b, [0], countOperand(d, b, 1, mode), countOperand(d, b, 2, mode)));
  },
  szext(d, b) {
    const type = d.type(/^[su]32$/);
    const bits = countOperand(d, b, 2, d.need('clamp', 'wrap'));
    const unused = b.op('sub', b.constant(32), bits);
    d.write(
      0,
      shiftWords(
        b,
        type.signed ? 'shrS' : 'shrU',
        shiftWords(b, 'shl', d.read(1, type), unused),
        unused,
      ),
    );
  },
  prmt(d, b) {
    const type = d.type(/^b32$/);
    d.write(
      0,
      b.apply(
        PERMUTE,
        [1, 2, 3].map((at) => d.word(at, type)),
      ),
    );
  },
  fns(d, b) {
    const type = d.type(/^b32$/);
    d.write(
      0,
      b.apply(
        FIND_NTH_SET,
        [1, 2, 3].map((at) => d.word(at, type)),
      ),
    );
  },
};
