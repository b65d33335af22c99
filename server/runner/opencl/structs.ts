import type { SourceFile } from '../../../core/source/files.ts';
import { codeOnly } from '../../../core/source/scan.ts';

/** OpenCL tells only a parameter's type name. The fields' names come from the source. */

export interface DeclaredField {
  name: string;
  typeName: string;
  /** How many `[…]` follow the name. */
  axes: number;
}

const NOISE = /__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)|\b(?:const|volatile)\b|^[ \t]*#.*/gm;
const STRUCT = /\b(typedef\s+)?struct\s*(?!\s)(\w*)\s*\{([^{}]*)\}\s*(\w*)/g;
const ALIAS = /\btypedef\s+((?:struct\s+)?\w+)\s+(\w+)\s*;/g;
const FIRST_DECLARATOR = /^([\w ]+) (\w+ ?(?:\[[^\]]*\] ?)*)$/;

/** The structs whose fields are plain enough to fill in, under each name that they go by. */
export function findStructs(files: readonly SourceFile[]): Map<string, DeclaredField[]> {
  const code = files.map((file) => codeOnly(file.text).replace(NOISE, ' ')).join('\n');
  const structs = new Map<string, DeclaredField[]>();
  for (const [, isTypedef, tag, body = '', alias] of code.matchAll(STRUCT)) {
    const fields = readFields(body);
    if (fields && tag) structs.set(`struct ${tag}`, fields);
    if (fields && isTypedef && alias) structs.set(alias, fields);
  }
  for (const [, original = '', alias = ''] of code.matchAll(ALIAS)) {
    const fields = structs.get(original.replace(/\s+/, ' '));
    if (fields) structs.set(alias, fields);
  }
  return structs;
}

/** Undefined where a field is a pointer, a bit-field or a macro call. */
function readFields(body: string): DeclaredField[] | undefined {
  const fields: DeclaredField[] = [];
  for (const declaration of body.split(';').map((text) => text.trim().replace(/\s+/g, ' '))) {
    if (declaration === '') continue;
    const [head = '', ...others] = declaration.split(/ ?, ?/);
    const [, typeName, first] = FIRST_DECLARATOR.exec(head) ?? [];
    if (!typeName || !first) return undefined;
    for (const declarator of [first, ...others]) {
      const name = /^\w+(?= ?(?:\[|$))/.exec(declarator)?.[0];
      if (!name) return undefined;
      fields.push({ name, typeName, axes: declarator.split('[').length - 1 });
    }
  }
  return fields;
}
