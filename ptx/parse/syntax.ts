/** PTX as it is written. Names are not resolved and instructions are not checked here. */

/** A place in the PTX text, counted from 1. */
export interface Position {
  line: number;
  column: number;
}

export class PtxError extends Error {
  constructor(
    message: string,
    readonly at: Position,
  ) {
    super(message);
  }
}

export type Operand =
  /** A register, variable, function or label. `%tid.x` is one name. */
  | { kind: 'name'; name: string; offset: bigint; negated?: boolean; generic?: boolean }
  | { kind: 'integer'; value: bigint }
  /** Bits, so that a NaN keeps its payload. Decimal literals are 64 bits wide. */
  | { kind: 'float'; bits: bigint; width: 32 | 64 }
  /** `[base + offset]`; textures have further parts after a comma. */
  | { kind: 'address'; base: string | undefined; offset: bigint; rest: Operand[] }
  /** `{a, b}`, a call's `(a, b)`, or the two results `a|b`. */
  | { kind: 'vector' | 'list' | 'pair'; items: Operand[] }
  /** One byte of an address in an initializer, as in `0xFF00(table)`. */
  | { kind: 'masked'; mask: bigint; of: Operand };

export type Space = 'reg' | 'param' | 'local' | 'shared' | 'global' | 'const';

export interface Variable {
  kind: 'variable';
  at: Position;
  name: string;
  space: Space;
  /** Without its dot: `b32`, `pred`. */
  type: string;
  /** 1, or the width of a `.v2` or `.v4`. */
  lanes: number;
  align: number | undefined;
  /** Empty for a scalar; 0 stands for `[]`. */
  extents: number[];
  /** `%r<8>` declares `%r0` to `%r7`. */
  registerCount: number | undefined;
  external: boolean;
  /** Of a kernel's parameter marked `.ptr`: what it points into. */
  target?: Space;
  initializer: Operand | undefined;
}

export interface Instruction {
  kind: 'instruction';
  at: Position;
  opcode: string;
  /** Without their dots, in order. */
  modifiers: string[];
  guard: { name: string; negated: boolean } | undefined;
  operands: Operand[];
}

export interface SourcePosition {
  /** A key of `Module.files`. */
  file: number;
  line: number;
  column: number;
}

export type Statement =
  | Variable
  | Instruction
  | { kind: 'label'; name: string }
  | { kind: 'location'; source: SourcePosition; inlinedAt: SourcePosition | undefined }
  | { kind: 'targets'; name: string; labels: string[] }
  | { kind: 'block'; body: Statement[] };

export interface PtxFunction {
  at: Position;
  name: string;
  isKernel: boolean;
  results: Variable[];
  parameters: Variable[];
  /** Tuning directives such as `maxntid`, with their numbers. */
  directives: Map<string, number[]>;
  /** Absent from a declaration. */
  body: Statement[] | undefined;
}

/** The assembled bytes of a debug section. */
export interface Section {
  bytes: Uint8Array;
  /** By offset, the label whose address a linker would add to the value there. */
  symbols: Map<number, string>;
  labels: Map<string, number>;
}

export interface Module {
  version: string;
  /** 80 for `sm_80`. */
  architecture: number;
  addressBits: number;
  functions: PtxFunction[];
  variables: Variable[];
  files: Map<number, string>;
  sections: Map<string, Section>;
}

/** The size of `b32`, `f16x2` and the like; 0 for a type with no size, such as `pred`. */
export function typeBytes(type: string): number {
  const [, bits = 0, count = 1] = /^(?:[bsuf]|bf|tf)(\d+)(?:x(\d))?$/.exec(type) ?? [];
  return (Number(bits) / 8) * Number(count);
}

export function variableBytes({ type, lanes, extents }: Variable): number {
  return extents.reduce((bytes, extent) => bytes * extent, typeBytes(type) * lanes);
}

/** Every statement of a body, with blocks opened. */
export function flatten(body: readonly Statement[]): Statement[] {
  return body.flatMap((statement) =>
    statement.kind === 'block' ? flatten(statement.body) : [statement],
  );
}
