import { FORMATS, type Format } from '../numeric/formats.ts';
import { typeBytes } from '../parse/syntax.ts';

export interface Type {
  name: string;
  bits: number;
  words: number;
  signed: boolean;
  /** Set for floats; `packed` ones hold two in a word. */
  format: Format | undefined;
  packed: boolean;
}

const NAMES =
  'pred b8 b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 tf32 f32 f64';

export const TYPES: ReadonlyMap<string, Type> = new Map(
  NAMES.split(' ').map((name) => {
    const bits = name === 'pred' ? 32 : typeBytes(name) * 8;
    const format = FORMATS.get(name.replace('x2', ''));
    return [
      name,
      {
        name,
        bits,
        words: Math.ceil(bits / 32),
        signed: name.startsWith('s'),
        format,
        packed: name.endsWith('x2'),
      },
    ];
  }),
);

export const PRED = TYPES.get('pred')!;
export const U32 = TYPES.get('u32')!;
export const U64 = TYPES.get('u64')!;

export function integerType(bits: number, signed: boolean): Type {
  return TYPES.get(`${signed ? 's' : 'u'}${bits}`)!;
}
