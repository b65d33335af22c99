/** Just enough of WebAssembly's binary format. Code is nested arrays of bytes, joined once at the end. */

export type Code = number | readonly Code[];

export function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40
    ? value & 0x7f
    : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

export function flattenInto(bytes: number[], code: Code): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (const part of code) flattenInto(bytes, part);
  return bytes;
}

export function sized(code: Code): Code {
  const bytes = flattenInto([], code);
  return [unsigned(bytes.length), bytes];
}

export const vector = (items: readonly Code[]): Code => [unsigned(items.length), items];
export const section = (id: number, items: readonly Code[]): Code => [id, sized(vector(items))];
export const name = (text: string): Code => vector([...new TextEncoder().encode(text)]);

export const HEADER = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
export const TYPE = { i32: 0x7f, v128: 0x7b } as const;

export function signature(parameters: number[], results: number[]): Code {
  return [0x60, vector(parameters), vector(results)];
}

type Operator = (...operands: Code[]) => Code;

function operators<Name extends string>(
  opcodes: Record<Name, number>,
  prefix: Code = [],
): Record<Name, Operator> {
  const entries = Object.entries<number>(opcodes).map(([key, opcode]) => {
    const tail = [prefix, prefix === 0xfd ? unsigned(opcode) : opcode];
    return [key, (...operands: Code[]): Code => [operands, tail]];
  });
  return Object.fromEntries(entries) as Record<Name, Operator>;
}

const simd = <Name extends string>(opcodes: Record<Name, number>): Record<Name, Operator> =>
  operators(opcodes, 0xfd);
const memory = (offset: number): Code => [0, unsigned(offset)];

export const i32 = {
  ...operators({
    eqz: 0x45,
    eq: 0x46,
    ltS: 0x48,
    ltU: 0x49,
    gtS: 0x4a,
    clz: 0x67,
    popcnt: 0x69,
    add: 0x6a,
    sub: 0x6b,
    mul: 0x6c,
    divU: 0x6e,
  }),
  ...operators({ and: 0x71, xor: 0x73, shl: 0x74, shrS: 0x75, shrU: 0x76, or: 0x72, select: 0x1b }),
  constant: (value: number): Code => [0x41, signed(value | 0)],
  load: (address: Code, offset: number): Code => [address, 0x28, memory(offset)],
  store: (address: Code, offset: number, value: Code): Code => [
    address,
    value,
    0x36,
    memory(offset),
  ],
};

export const v128 = {
  ...simd({
    swizzle: 0x0e,
    not: 0x4d,
    and: 0x4e,
    andNot: 0x4f,
    or: 0x50,
    xor: 0x51,
    bitselect: 0x52,
    anyTrue: 0x53,
  }),
  zero: [0xfd, 0x0c, Array<number>(16).fill(0)] as Code,
  load: (address: Code, offset: number): Code => [address, 0xfd, 0x00, memory(offset)],
  loadSplat: (address: Code, offset: number): Code => [address, 0xfd, 0x09, memory(offset)],
  store: (address: Code, offset: number, value: Code): Code => [
    address,
    value,
    0xfd,
    0x0b,
    memory(offset),
  ],
  /** The low `bytes` of one 32-bit lane. */
  loadLane: (bytes: number, address: Code, offset: number, into: Code, lane: number): Code => [
    [address, into, 0xfd, 0x54 + Math.log2(bytes), memory(offset), (lane * 4) / bytes],
  ],
  storeLane: (bytes: number, address: Code, offset: number, from: Code, lane: number): Code => [
    [address, from, 0xfd, 0x58 + Math.log2(bytes), memory(offset), (lane * 4) / bytes],
  ],
  /** Picks four of the eight 32-bit lanes of two vectors. */
  shuffle: (a: Code, b: Code, lanes: number[]): Code => [
    a,
    b,
    0xfd,
    0x0d,
    lanes.map((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)),
  ],
};

export const i32x4 = {
  ...simd({
    splat: 0x11,
    eq: 0x37,
    ltS: 0x39,
    ltU: 0x3a,
    bitmask: 0xa4,
    shl: 0xab,
    shrS: 0xac,
    shrU: 0xad,
  }),
  ...simd({
    add: 0xae,
    sub: 0xb1,
    mul: 0xb5,
    minS: 0xb6,
    minU: 0xb7,
    maxS: 0xb8,
    fromF32S: 0xf8,
    fromF32U: 0xf9,
  }),
  constant: (...lanes: number[]): Code => [
    0xfd,
    0x0c,
    [...new Uint8Array(Int32Array.from(lanes).buffer)],
  ],
  extract: (from: Code, lane: number): Code => [from, 0xfd, 0x1b, lane],
  replace: (into: Code, lane: number, value: Code): Code => [into, value, 0xfd, 0x1c, lane],
};

export const i64x2 = simd({
  shl: 0xcb,
  shrS: 0xcc,
  shrU: 0xcd,
  add: 0xce,
  mulLowS: 0xdc,
  mulHighS: 0xdd,
  mulLowU: 0xde,
  mulHighU: 0xdf,
});

export const f32x4 = {
  ...simd({
    eq: 0x41,
    lt: 0x43,
    le: 0x45,
    demote: 0x5e,
    rp: 0x67,
    rm: 0x68,
    rz: 0x69,
    rn: 0x6a,
    sqrt: 0xe3,
  }),
  ...simd({
    add: 0xe4,
    sub: 0xe5,
    mul: 0xe6,
    div: 0xe7,
    min: 0xe8,
    max: 0xe9,
    fromS: 0xfa,
    fromU: 0xfb,
    relaxedMadd: 0x105,
  }),
};

export const f64x2 = {
  ...simd({
    eq: 0x47,
    lt: 0x49,
    le: 0x4b,
    promote: 0x5f,
    rp: 0x74,
    rm: 0x75,
    rz: 0x7a,
    rn: 0x94,
    abs: 0xec,
    sqrt: 0xef,
  }),
  ...simd({
    add: 0xf0,
    sub: 0xf1,
    mul: 0xf2,
    div: 0xf3,
    min: 0xf4,
    max: 0xf5,
    fromS: 0xfe,
    fromU: 0xff,
    relaxedMadd: 0x107,
  }),
  constant: (value: number): Code => [
    0xfd,
    0x0c,
    [...new Uint8Array(Float64Array.of(value, value).buffer)],
  ],
};

const [VOID, END] = [0x40, 0x0b];

export const control = {
  get: (local: number): Code => [0x20, unsigned(local)],
  set: (local: number, value: Code): Code => [value, 0x21, unsigned(local)],
  when: (condition: Code, ...body: Code[]): Code => [condition, 0x04, VOID, body, END],
  either: (condition: Code, yes: Code, no: Code): Code => [
    condition,
    0x04,
    VOID,
    yes,
    0x05,
    no,
    END,
  ],
  block: (body: Code): Code => [0x02, VOID, body, END],
  /** Only directly inside a `block`. */
  leaveIf: (condition: Code): Code => [condition, 0x0d, 0],
  doWhile: (body: Code, condition: Code): Code => [0x03, VOID, body, condition, 0x0d, 0, END],
  call: (index: number, ...args: Code[]): Code => [args, 0x10, unsigned(index)],
  callIndirect: (type: number, slot: Code, ...args: Code[]): Code => [args, slot, 0x11, type, 0],
  return: (value: Code): Code => [value, 0x0f],
  end: END,
};

/** Collects one function's statements and locals. */
export class FunctionWriter {
  private readonly locals: number[] = [];
  private statements: Code[] = [];

  constructor(private readonly parameterCount: number) {}

  emit(...code: Code[]): void {
    this.statements.push(code);
  }

  local(type: number): number {
    return this.parameterCount + this.locals.push(type) - 1;
  }

  /** Works a value out now, and gives the code that reads it. */
  keep(value: Code, type: number = TYPE.v128): Code {
    const local = this.local(type);
    this.emit(control.set(local, value));
    return control.get(local);
  }

  /** What `write` emits, as a piece to put inside a loop or a condition. */
  capture(write: () => void): Code {
    const outer = this.statements;
    this.statements = [];
    write();
    const captured = this.statements;
    this.statements = outer;
    return captured;
  }

  finish(): Code {
    return sized([vector(this.locals.map((type) => [1, type])), this.statements, END]);
  }
}
