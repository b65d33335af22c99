import { parseExpression, type Node } from '../../core/expression/parse.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { scalarValueType } from '../../core/signature.ts';
import { positionAt, type SourceFile } from '../../core/source/files.ts';
import { arrayOf, type CType } from './c-types.ts';
import { typeSpelled } from './type-names.ts';

/**
 * NVRTC describes a function's `__shared__` variable only by its symbol and size, so its type is read
 * from the source. What is read counts only if it comes to that size.
 */

export interface SharedSymbol {
  name: string;
  /** Which of the function's variables of that name it is, from 0. */
  ordinal: number;
  bytes: number;
  /** The function that declares it, with any template arguments in its name. */
  owner: { name: string; file: string | undefined; line: number };
}

const DEEPEST_MACRO = 8;
// Here and in TEMPLATE_HEADER, what is never closed still matches, so that it is not scanned twice.
const SPECIFIERS =
  /\b(?:__shared__|__device__|static|extern)\b|\b(?:__align__|alignas)\s*\([^)]*\)*|__attribute__\s*\(\([^]*?(?:\)\)+|$)/g;
const TEMPLATE_HEADER = /\btemplate\s*<(?:([^;{}]*?)>\s*[\w[]|[^;{}]*)/g;
const DECLARATOR = /(?<![*\s])([*\s]*)\b(\w+)\s*((?:\[[^[\]]*\]\s*)*)$/;

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
};

const macroPattern = (name: string): string => `#[ \\t]*define[ \\t]+${name}[ \\t]+(.+)`;

/** Splits at the commas that are in no brackets. */
function splitList(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/<<|[^]/g)) {
    if ('<(['.includes(token)) depth++;
    else if ('>)]'.includes(token)) depth = Math.max(0, depth - 1);
    parts.push(...(token === ',' && depth === 0 ? [''] : [parts.pop()! + token]));
  }
  return parts.map((part) => part.trim());
}

export class Declarations {
  /** `files` have no comments or strings. */
  constructor(
    private readonly files: readonly SourceFile[],
    private readonly typeNamed: (name: string) => CType | undefined,
  ) {}

  /** Plain bytes where the source does not tell. */
  typeOf({ name, ordinal, bytes, owner }: SharedSymbol): { type: CType; line: number } {
    const text = this.files.find((file) => file.name === owner.file)?.text ?? '';
    const start = text.split('\n', owner.line - 1).join('\n').length;
    const found = sharedDeclarators(text, start).filter((each) => each.name === name)[ordinal];
    const line = found ? positionAt(text, found.offset).line : owner.line;
    const meanings = templateArguments(owner.name, text.slice(0, found?.offset));
    const element = found && this.type(found.type, meanings);
    if (!element || element.size === 0 || bytes % element.size !== 0)
      return { type: arrayOf(scalarValueType('byte', 'u8'), bytes), line };
    const extents = found.extents.map((extent) => this.number(extent, meanings));
    const fitted = fit(extents, found.extents, bytes / element.size);
    return { type: fitted.reduceRight(arrayOf, element), line };
  }

  /** The text that a name stands for in a function: a template's argument, a macro or a file's constant. */
  expansionOf(name: string, owner: SharedSymbol['owner']): string | undefined {
    const text = this.files.find((file) => file.name === owner.file)?.text ?? '';
    const before = text.split('\n', owner.line).join('\n');
    const constant = `^(?:static )?const(?:expr)? ([\\w ]+) ${name}\\s*=([^;,]+)`;
    return (
      templateArguments(owner.name, before).get(name) ??
      this.soleMatch(macroPattern(name), ([body]) => body!) ??
      this.soleMatch(constant, ([type, value]) => `((${type})(${value}))`)
    );
  }

  private type(text: string, meanings: Map<string, string>, depth = 0): CType | undefined {
    return typeSpelled(text, (name) => {
      const isOpen = depth < DEEPEST_MACRO;
      if (isOpen && meanings.has(name)) return this.type(meanings.get(name)!, new Map(), depth + 1);
      const alias = isOpen ? this.definitionOf(name) : undefined;
      return this.typeNamed(name) ?? (alias ? this.type(alias, meanings, depth + 1) : undefined);
    });
  }

  /** NaN for what cannot be worked out. */
  private number(text: string, meanings: Map<string, string>, depth = 0): number {
    const valueOf = (node: Node): number => {
      if (node.type === 'Literal') return Number(node.value);
      if (node.type === 'BinaryExpression' && Object.hasOwn(ARITHMETIC, node.operator))
        return ARITHMETIC[node.operator]!(valueOf(node.left as Node), valueOf(node.right as Node));
      if (node.type !== 'Identifier' || depth === DEEPEST_MACRO) return NaN;
      const meaning = meanings.get(node.name) ?? this.definitionOf(node.name);
      return meaning ? this.number(meaning, meanings, depth + 1) : NaN;
    };
    try {
      return valueOf(parseExpression(text, 'extent', DEFAULT_LIMITS));
    } catch {
      return NaN;
    }
  }

  /** What a macro, a constant or an alias stands for, if the sources define it in one way only. */
  private definitionOf(name: string): string | undefined {
    if (!/^\w+$/.test(name)) return undefined;
    // They look back from the name, since looking ahead from each keyword takes quadratic time.
    const forms = [
      macroPattern(name),
      `\\b${name}(?=\\s*=)(?<=\\b(?:using|const(?:expr)?\\b[\\w ]*?)(?<!\\s)\\s+${name})\\s*=([^;,]+)`,
      `\\b${name}(?=\\s*;)(?<=\\btypedef\\s([^;{}]+)${name})`,
    ];
    return this.soleMatch(forms.join('|'), (groups) => groups.join(''));
  }

  private soleMatch(pattern: string, read: (groups: string[]) => string): string | undefined {
    const matches = this.files.flatMap(({ text }) => [...text.matchAll(new RegExp(pattern, 'gm'))]);
    const meanings = new Set(matches.map((match) => read(match.slice(1)).trim()));
    return meanings.size === 1 ? [...meanings][0] : undefined;
  }
}

interface Declarator {
  name: string;
  type: string;
  extents: string[];
  offset: number;
}

function sharedDeclarators(text: string, start: number): Declarator[] {
  const found: Declarator[] = [];
  for (const { 0: statement, index } of text.slice(start).matchAll(/[^;{}]+/g)) {
    const at = statement.search(/\b__shared__\b/);
    if (at < 0) continue;
    const parts = splitList(statement.replace(/^[ \t]*#.*/gm, '').replace(SPECIFIERS, ''));
    const base = parts[0]!.replace(DECLARATOR, '');
    for (const part of parts) {
      const [, stars = '', name = '', brackets = ''] = DECLARATOR.exec(part) ?? [];
      const extents = [...brackets.matchAll(/\[([^\]]*)\]/g)].map(([, extent]) => extent!.trim());
      found.push({ name, type: base + stars, extents, offset: start + index + at });
    }
  }
  return found;
}

/** Pairs the arguments in `tile<float,4>` with the last template header before the declaration. */
function templateArguments(functionName: string, before: string): Map<string, string> {
  const given = /<(.*)>$/.exec(functionName)?.[1];
  const header = [...before.matchAll(TEMPLATE_HEADER)].findLast(
    ([, list]) => list !== undefined,
  )?.[1];
  if (!given || !header) return new Map();
  const values = splitList(given);
  const names = splitList(header).map((each) => /\b(\w+)\s*(?:=.*)?$/s.exec(each)?.[1] ?? '');
  return new Map(names.map((name, index) => [name, values[index] ?? '']));
}

/** Extents whose product is `count`: those that were read, else those that the count implies, else one. */
function fit(extents: number[], texts: string[], count: number): number[] {
  const product = (all: number[]): number => all.reduce((a, b) => a * b, 1);
  if (product(extents) === count) return extents;
  const isLiteral = (axis: number): boolean => /^\d+$/.test(texts[axis]!);
  // A flag may have given a macro another value than the source does.
  const known = extents.some(Number.isNaN)
    ? extents
    : extents.map((extent, axis) => (isLiteral(axis) ? extent : NaN));
  const open = texts.filter((_, axis) => Number.isNaN(known[axis]));
  const rest = count / product(known.filter((extent) => !Number.isNaN(extent)));
  const solved = known.map((extent) => extent || Math.round(rest ** (1 / open.length)));
  return new Set(open).size === 1 && product(solved) === count ? solved : [count];
}
