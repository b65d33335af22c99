import {
  control,
  f32x4,
  f64x2,
  flattenInto,
  HEADER,
  i32x4,
  name,
  section,
  signature,
  sized,
  TYPE,
  type Code,
} from './encode.ts';

/** a × b + c in one instruction, rounded once. */
export type Fused = (shape: typeof f32x4 | typeof f64x2, a: Code, b: Code, c: Code) => Code;

/** Engines before the proposal was final take the addend first. */
const ORDERS: Fused[] = [
  (shape, a, b, c) => shape.relaxedMadd(a, b, c),
  (shape, a, b, c) => shape.relaxedMadd(c, a, b),
];

function passes(fused: Fused): boolean {
  const splat = (parameter: number): Code => i32x4.splat(control.get(parameter));
  const body = i32x4.extract(fused(f32x4, splat(0), splat(1), splat(2)), 0);
  const bytes = flattenInto(
    [],
    [
      HEADER,
      section(1, [signature([TYPE.i32, TYPE.i32, TYPE.i32], [TYPE.i32])]),
      section(3, [0]),
      section(7, [[name('probe'), 0, 0]]),
      section(10, [sized([0, body, control.end])]),
    ],
  );
  const binary = Uint8Array.from(bytes);
  if (!WebAssembly.validate(binary)) return false;
  const probe = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports.probe as (
    ...words: number[]
  ) => number;
  // (1 + 2^-23)(1 - 2^-23) - 1 is -2^-46 when fused, and 0 when not.
  return probe(0x3f800001, 0x3f7ffffe, 0xbf800000 | 0) === (0xa8800000 | 0);
}

/** Relaxed SIMD may or may not fuse, but an engine keeps to its choice, so it is asked once. */
export function findFusedMultiplyAdd(): Fused | undefined {
  return ORDERS.find(passes);
}
