import { scalarValueType } from '../../../core/signature.ts';
import { arrayOf, type CType } from '../../debug/c-types.ts';
import type { SourceVariable } from '../../debug/variables.ts';
import { REGION, regionOf } from '../../machine/memory.ts';
import type { Variable } from '../../parse/syntax.ts';
import type { Frame, Program } from '../../program/ir.ts';
import type { Replay } from '../replay.ts';
import { wordOf, type Activation } from '../threads.ts';
import { DOUBLE, FLOAT, LONG } from './arithmetic.ts';
import {
  addressIn,
  BOOL,
  constant,
  decoderOf,
  INT,
  Storage,
  unavailable,
  Unavailable,
  type Value,
} from './values.ts';

const NOT_SET = new Unavailable('not set yet');
const NOT_KEPT = 'not available';
const LOST = new Unavailable(NOT_KEPT);

/** PTX's registers have no C type, so these go by the names that compilers give them. */
const REGISTER_TYPES: [RegExp, CType][] = [
  [/^%fd\d/, DOUBLE],
  [/^%f\d/, FLOAT],
  [/^%rs\d/, scalarValueType('short', 'i16')],
];

/** Part of a block's shared memory. */
export interface SharedVariable {
  name: string;
  type: CType;
  offset: number;
}

const withSymbol = (variables: Iterable<[Variable, number]>, symbol: string): number | undefined =>
  [...variables].find(([{ name }]) => name === symbol)?.[1];

/** Finds the values of one kernel's variables. */
export class Variables {
  readonly storage: Storage;
  readonly globals: SourceVariable[];

  constructor(
    readonly replay: Replay,
    readonly program: Program,
  ) {
    const { writes, info } = replay;
    this.storage = new Storage(({ warp }, at) => writes.dateOf(warp.group, at) !== undefined);
    this.globals = info.globals.filter(({ name }) => !/^(?:__|\$)/.test(name));
  }

  /** `frame` is the PTX function that has it. */
  valueOf(variable: SourceVariable, frame: Frame): Value {
    const value = this.held(variable, frame);
    const flag = this.replay.shadows.ofVariable.get(variable)?.flag;
    const [word] = frame.registers.get(flag?.register ?? '') ?? [];
    const isOwn = variable.space === 'local' || variable.location.kind !== 'memory';
    if (!isOwn || value.isUniform) return this.storage.referent(value);
    const { get, address } = value;
    const bit = flag?.bit ?? 0;
    const check = (thread: Activation): Activation => {
      if (thread.isFresh) throw NOT_SET;
      const state = word === undefined ? 1 : (wordOf(thread, word) >>> bit) & 3;
      if (state !== 1) throw state === 0 ? NOT_SET : LOST;
      return thread;
    };
    return this.storage.referent({
      type: value.type,
      get: (thread) => get(check(thread)),
      ...(address && { address: (thread: Activation) => address(check(thread)) }),
    });
  }

  register(name: string, frame: Frame): Value | undefined {
    const [low, high] = frame.registers.get(name) ?? [];
    if (low === undefined) return undefined;
    if (/^%p\d/.test(name)) return { type: BOOL, get: (thread) => wordOf(thread, low) >>> 31 };
    const named = REGISTER_TYPES.find(([pattern]) => pattern.test(name))?.[1];
    return this.inRegister(named ?? (high === undefined ? INT : LONG), name, frame);
  }

  /** All that the kernel can reach, in the order that they lie in. */
  shared(): SharedVariable[] {
    const { program, replay } = this;
    const { launch, facts } = replay.progress;
    const inFunctions = program.frames.flatMap(({ symbol }) => replay.info.variablesOf(symbol));
    const found = new Map<string, SharedVariable>();
    for (const variable of [...inFunctions, ...this.globals]) {
      const { name, location, space } = variable;
      if (space !== 'shared' || location.kind !== 'memory') continue;
      const offset = this.sharedOffset(location.symbol);
      const type = this.sized(variable.type);
      if (offset !== undefined && type.size > 0) found.set(location.symbol, { name, type, offset });
    }
    // OpenCL's __local arguments, each of which reaches up to the next.
    let end = launch.sharedBytes;
    for (const [index, { name, type }] of [...this.parameters().entries()].reverse()) {
      if (type.kind !== 'pointer' || type.window !== 'shared' || !type.target().size) continue;
      const offset = facts.parameters.getUint32(program.parameterOffsets[index]!, true);
      const count = Math.floor((end - offset) / type.target().size);
      found.set(name, { name, type: arrayOf(type.target(), count), offset });
      end = offset;
    }
    return [...found.values()].sort((a, b) => a.offset - b.offset);
  }

  /** The size of a buffer's elements, going by the parameter that it is passed as. */
  elementBytesOf(region: number): number | undefined {
    const { parameters } = this.replay.progress.facts;
    const sizes = this.parameters().flatMap(({ type }, index) => {
      if (type.kind !== 'pointer') return [];
      const high = parameters.getInt32(this.program.parameterOffsets[index]! + 4, true);
      return regionOf(high) === region ? [type.target().size || 1] : [];
    });
    return sizes[0];
  }

  /** The kernel's, unless some have no name, which leaves their places unknown. */
  private parameters(): SourceVariable[] {
    const { frames, parameterOffsets } = this.program;
    const variables = this.replay.info.function(frames[0]!.symbol)?.body.variables ?? [];
    const parameters = variables.filter(({ isParameter }) => isParameter);
    return parameters.length === parameterOffsets.length ? parameters : [];
  }

  private held(variable: SourceVariable, frame: Frame): Value {
    const { location, type } = variable;
    const register = this.replay.shadows.ofVariable.get(variable)?.register;
    if (location.kind === 'memory') {
      const start = this.addressOf(location.symbol, variable, frame, register);
      if (!start) return unavailable(type, NOT_KEPT);
      return this.storage.at(this.sized(type), (thread) => start(thread) + location.offset);
    }
    if (location.kind !== 'constant') return this.inRegister(type, register ?? '', frame);
    const [low = 0, high = 0] = [0n, 32n].map((by) =>
      Number(BigInt.asIntN(32, location.bits >> by)),
    );
    const value = decoderOf(type)?.(low, high);
    return value === undefined ? unavailable(type, NOT_KEPT) : constant(type, value);
  }

  private inRegister(type: CType, register: string, frame: Frame): Value {
    const [low, high] = frame.registers.get(register) ?? [];
    const decode = decoderOf(type);
    if (low === undefined || !decode) return unavailable(type, NOT_KEPT);
    if (high === undefined) return { type, get: (thread) => decode(wordOf(thread, low), 0) };
    return { type, get: (thread) => decode(wordOf(thread, low), wordOf(thread, high)) };
  }

  private addressOf(
    symbol: string,
    { space }: SourceVariable,
    { locals, base, registers, symbol: owner }: Frame,
    register: string | undefined,
  ): Value['address'] {
    const fixed = (region: number, offset: number | undefined): Value['address'] =>
      offset === undefined ? undefined : () => addressIn(region, offset);
    const { layout } = this.replay.target;
    if (space === 'shared') return fixed(REGION.shared, this.sharedOffset(symbol));
    if (space === 'global' || space === 'const') {
      const variable = layout.globals.find(({ name }) => name === symbol);
      return variable && fixed(regionOf(layout.addressOf(variable)[1]), 0);
    }
    if (space === 'param' && register === undefined) {
      const index = layout.functions
        .get(owner)!
        .parameters.findIndex(({ name }) => name === symbol);
      return fixed(REGION.parameters, this.program.parameterOffsets[index]);
    }
    const start = space === 'param' ? registers.get(register!)?.[0] : base;
    const offset = space === 'param' ? 0 : withSymbol(locals, symbol);
    if (start === undefined || offset === undefined) return fixed(REGION.local, offset);
    return (thread) => addressIn(REGION.local, wordOf(thread, start) + offset);
  }

  private sharedOffset(symbol: string): number | undefined {
    const { program, replay } = this;
    const { variables } = replay.info.module;
    const isDynamic = variables.some(({ name, external }) => name === symbol && external);
    return isDynamic ? program.sharedBytes : withSymbol(program.sharedOffsets, symbol);
  }

  /** An `extern __shared__` array is as long as the launch makes it. */
  private sized(type: CType): CType {
    if (type.kind !== 'array' || type.count > 0 || type.element.size === 0) return type;
    const { dynamicSharedBytes } = this.replay.progress.facts;
    return arrayOf(type.element, Math.floor(dynamicSharedBytes / type.element.size));
  }
}
