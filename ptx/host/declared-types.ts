import type { ScalarType } from '../../core/scalar.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { splitList } from '../../core/source/lists.ts';
import { codeOnly } from '../../core/source/scan.ts';

/** Names and types from the text of declarations, since the build that runs has no debug information. */

export interface Element {
  scalar: ScalarType;
  /** 4 for a float4. */
  lanes: number;
}

/** The first that matches a type's words. */
const SCALARS: [RegExp, ScalarType][] = [
  [/\bdouble[1-4]?\b|cuDoubleComplex/, 'f64'],
  [/\bfloat[1-4]?\b|cu(?:Float)?Complex/, 'f32'],
  [/\b(?:__)?half2?\b/, 'f16'],
  [/\bunsigned char\b|\buchar[1-4]?\b|\buint8_t\b|\bbool\b/, 'u8'],
  [/\bchar[1-4]?\b|\bint8_t\b/, 'i8'],
  [/\bunsigned short\b|\bushort[1-4]?\b|\buint16_t\b/, 'u16'],
  [/\bshort[1-4]?\b|\bint16_t\b/, 'i16'],
  [/\bunsigned long\b|\bulong(?:long)?[1-4]?\b|\buint64_t\b|\bsize_t\b/, 'u64'],
  [/\blong(?:long)?[1-4]?\b|\bint64_t\b/, 'i64'],
  [/\bunsigned\b|\buint[1-4]?\b|\buint32_t\b/, 'u32'],
  [/\bint[1-4]?\b|\bint32_t\b/, 'i32'],
];

const scalarIn = (type: string): ScalarType | undefined =>
  SCALARS.find(([pattern]) => pattern.test(type))?.[1];

/** Without their default values. */
function listFrom(text: string, start: number): string[] {
  return splitList(text, 'types', start).map((part) => part.replace(/=[^]*/, '').trim());
}

/** The parameters' types in a name that c++filt has written out. */
export function typesInSignature(signature: string): string[] {
  for (let at = signature.length - 1, depth = 0; at >= 0 && signature.endsWith(')'); at--) {
    depth += signature[at] === ')' ? 1 : signature[at] === '(' ? -1 : 0;
    if (depth === 0) return listFrom(signature, at + 1);
  }
  return [];
}

export class DeclaredTypes {
  private readonly code: string;

  constructor(files: readonly SourceFile[]) {
    this.code = files.map(({ text }) => codeOnly(text)).join('\n');
  }

  /** Empty unless the source defines a kernel of that name with that many. */
  parametersOf(kernel: string, count: number): { name: string; type: string }[] {
    const head = new RegExp(String.raw`__global__[^;{]*?\b${bare(kernel)}\s*\((?=[^;{]*\{)`, 'g');
    const lists = [...this.code.matchAll(head)].map((match) =>
      listFrom(this.code, match.index + match[0].length),
    );
    return (lists.find(({ length }) => length === count) ?? []).map((type) => ({
      name: /\b(\w+)\)?\s*(?:\[[^\]]*\]\s*)*$/.exec(type)?.[1] ?? '',
      type,
    }));
  }

  typeOfVariable(name: string): string {
    const declaration = String.raw`(?<![^;{}\n])[^;{}\n]*__(?:device|constant|managed)__[^;{}(]*?\b${bare(name)}\b`;
    return new RegExp(declaration).exec(this.code)?.[0] ?? '';
  }

  /** For a host variable or a member. */
  typeOfPointer(name: string): string {
    const declaration = String.raw`\w(?<!\w *\w)[\w ]*(?=(?:\*\s*\w+\s*(?:=\s*\w+\s*)?,\s*)*\*\s*${bare(name)}\s*[,;=])`;
    return /^[\w.>-]+$/.test(name) ? (new RegExp(declaration).exec(this.code)?.[0] ?? '') : '';
  }

  /** What a type is made of, after one level of pointer. Undefined for a struct of mixed types. */
  elementOf(type: string): Element | undefined {
    if (/\*[^]*\*/.test(type)) return { scalar: 'u64', lanes: 1 };
    const scalar = scalarIn(type);
    const lanes = /Complex|complex</.test(type)
      ? '2'
      : /\b(?:__)?u?(?:char|short|int|long|longlong|half|float|double)([2-4])\b/.exec(type)?.[1];
    if (scalar) return { scalar, lanes: Number(lanes ?? 1) };
    for (const word of type.match(/\w+/g) ?? []) {
      const definition = String.raw`\b(?:struct|class)\s+${word}\s*\{([^{}]*)|\bstruct\s*(?:\w+\s*)?\{([^{}]*)\}\s*${word}\s*;`;
      const [, named, unnamed] = new RegExp(definition).exec(this.code) ?? [];
      const members = (named ?? unnamed)
        ?.split(';')
        .filter((each) => /\w/.test(each) && !each.includes('('));
      const scalars = new Set(
        members?.map((member) => (member.includes('*') ? undefined : scalarIn(member))),
      );
      const [only] = scalars;
      if (scalars.size === 1 && only) return { scalar: only, lanes: 1 };
    }
    return undefined;
  }
}

function bare(name: string): string {
  return /(?<!\w)\w*$/.exec(name)![0];
}
