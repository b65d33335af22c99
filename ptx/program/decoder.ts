import { BIAS, highWordOf, REGION } from '../machine/memory.ts';
import { F32, F64, roundTo, spare } from '../numeric/formats.ts';
import { PtxError, type Instruction, type Operand } from '../parse/syntax.ts';
import type { Builder } from './builder.ts';
import type { Address, Space, Word } from './ir.ts';
import type { Routine } from './routine.ts';
import { TYPES, U64, type Type } from './types.ts';
import { addWords } from './wide.ts';

/** Valid PTX that the simulator does not implement. */
export class Unsupported extends Error {}

export type Definition = (decoder: Decoder, builder: Builder) => void;

/** Offsets this small cannot carry out of an address's low word without leaving every region. */
const SMALL_OFFSET = 1n << 24n;

/** One instruction, as its definition sees it. A modifier that the definition does not take is refused. */
export class Decoder {
  private readonly untaken: string[];
  private readonly builder: Builder;

  constructor(
    readonly instruction: Instruction,
    readonly routine: Routine,
  ) {
    this.untaken = [...instruction.modifiers];
    this.builder = routine.builder;
  }

  get operands(): Operand[] {
    return this.instruction.operands;
  }

  unsupported(): Unsupported {
    return new Unsupported([this.instruction.opcode, ...this.instruction.modifiers].join('.'));
  }

  malformed(message: string): PtxError {
    return new PtxError(`${this.instruction.opcode}: ${message}`, this.instruction.at);
  }

  finish(): void {
    if (this.untaken.length > 0) throw this.unsupported();
  }

  /** Takes the first modifier that is one of these. */
  take<Name extends string>(...names: Name[]): Name | undefined {
    const index = this.untaken.findIndex((modifier) => (names as string[]).includes(modifier));
    return index < 0 ? undefined : (this.untaken.splice(index, 1)[0] as Name);
  }

  need<Name extends string>(...names: Name[]): Name {
    const name = this.take(...names);
    if (name === undefined) throw this.unsupported();
    return name;
  }

  has(name: string): boolean {
    return this.take(name) !== undefined;
  }

  /** Takes hints that cannot change a result here. */
  ignore(pattern: RegExp): void {
    for (const modifier of this.untaken.filter((each) => pattern.test(each))) this.take(modifier);
  }

  type(allowed = /./): Type {
    return TYPES.get(this.need(...[...TYPES.keys()].filter((name) => allowed.test(name))))!;
  }

  operand(index: number): Operand {
    const operand = this.operands[index];
    if (!operand) throw this.malformed(`operand ${index + 1} is missing`);
    return operand;
  }

  /** The parts of a vector, list or pair; anything else is its only part. */
  parts(index: number): Operand[] {
    const operand = this.operand(index);
    return 'items' in operand ? operand.items : [operand];
  }

  /** A value narrower than a word comes extended, as its type says. */
  read(which: number | Operand, type: Type): Word[] {
    const { builder } = this;
    const [low, high = builder.constant(0)] = this.wordsOf(
      typeof which === 'number' ? this.operand(which) : which,
      type,
    );
    return type.words === 2 ? [low!, high] : [builder.extend(low!, type.bits, type.signed)];
  }

  word(which: number | Operand, type: Type): Word {
    return this.read(which, type)[0]!;
  }

  /** The register's words; none for the sink `_`. */
  target(which: number | Operand): Word[] {
    const operand = typeof which === 'number' ? this.operand(which) : which;
    if (operand.kind === 'vector' && operand.items.length === 1)
      return this.target(operand.items[0]!);
    if (operand.kind === 'name' && operand.name === '_') return [];
    const binding = operand.kind === 'name' ? this.routine.lookUp(operand.name) : undefined;
    if (binding?.kind !== 'register') throw this.malformed('its result needs a declared register');
    return binding.words;
  }

  /** A register that is wider than the value is filled with zeros, or with its sign. */
  write(which: number | Operand, value: readonly Word[], signed = false): void {
    const { builder } = this;
    const target = this.target(which);
    const fill = (): Word => (signed ? builder.by('shrS', value[0]!, 31) : builder.constant(0));
    builder.assign(
      target,
      target.map((_, index) => value[index] ?? fill()),
    );
  }

  address(index: number, space: Space): Address {
    const operand = this.operand(index);
    if (operand.kind !== 'address' || operand.rest.length > 0)
      throw this.malformed('it needs an address in [ ]');
    const { builder, routine } = this;
    const { base, offset } = operand;
    const binding = base === undefined ? undefined : routine.lookUp(base);
    const ownSpace = binding?.kind === 'memory' ? binding.space : space;
    const start = this.read(
      base === undefined
        ? { kind: 'integer', value: 0n }
        : { kind: 'name', name: base, offset: 0n },
      U64,
    );
    if (ownSpace === 'shared' || ownSpace === 'local') {
      const low = builder.by('add', start[0]!, Number(BigInt.asIntN(32, offset)) + BIAS);
      return { space: ownSpace, low, high: builder.constant(highWordOf(REGION[ownSpace])) };
    }
    const isSmall = offset < SMALL_OFFSET && offset > -SMALL_OFFSET;
    const [low, high] = isSmall
      ? [builder.by('add', start[0]!, Number(offset)), start[1]]
      : addWords(builder, start, this.integer(offset));
    return { space: ownSpace, low: low, high: high! };
  }

  private integer(value: bigint): Word[] {
    return [value, value >> 32n].map((part) =>
      this.builder.constant(Number(BigInt.asIntN(32, part))),
    );
  }

  private wordsOf(operand: Operand, type: Type): Word[] {
    const { builder } = this;
    const { format } = type;
    if (operand.kind === 'vector' && operand.items.length === 1)
      return this.wordsOf(operand.items[0]!, type);
    if (operand.kind === 'integer' && type.name === 'pred')
      return [builder.constant(operand.value ? -1 : 0)];
    if (operand.kind === 'integer' && !format) return this.integer(operand.value);
    if (operand.kind === 'float' && (!format || operand.width === type.bits))
      return this.integer(operand.bits);
    if (format && (operand.kind === 'integer' || operand.kind === 'float')) {
      const low = format.encode(roundTo(format, literalValue(operand), 'rn'));
      return [low, spare.high].map((word) => builder.constant(word));
    }
    if (operand.kind !== 'name') throw this.malformed('it needs a register or a number');

    const binding = this.routine.lookUp(operand.name);
    if (!binding || binding.kind === 'label' || binding.kind === 'targets') {
      if (!binding && /^%[a-z_]{4}/.test(operand.name))
        throw new Unsupported(`the register ${operand.name}`);
      throw this.malformed(`${operand.name} is not a declared register or variable`);
    }
    const words = binding.kind === 'register' ? binding.words : binding.value();
    if (operand.negated) return [builder.not(words[0]!)];
    return operand.offset === 0n ? words : addWords(builder, words, this.integer(operand.offset));
  }
}

export function literalValue(literal: Extract<Operand, { kind: 'integer' | 'float' }>): number {
  if (literal.kind === 'integer') return Number(literal.value);
  const [low = 0, high = 0] = [literal.bits, literal.bits >> 32n].map((part) =>
    Number(BigInt.asIntN(32, part)),
  );
  return (literal.width === 32 ? F32 : F64).decode(low, high);
}
