import type { SourceFile } from '../source/files.ts';
import { splitList } from '../source/lists.ts';
import { codeOnly } from '../source/scan.ts';

/** What hints read from the text of a source. It only ever makes them surer, so a miss costs a hint at most. */

const DEEPEST_DEFINITION = 3;
const LONGEST_EXPANSION = 2000;
/** Each costs a search of all the sources. */
const MOST_EXPANDED_NAMES = 40;

export interface KernelSource {
  parameters: string[];
  /** Between its braces, without comments. */
  body: string;
}

/** The text between the bracket at `open` and its partner. */
function enclosed(code: string, open: number): string {
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if ('({['.includes(code[at]!)) depth++;
    else if (')}]'.includes(code[at]!) && --depth === 0) return code.slice(open + 1, at);
  }
  return code.slice(open + 1);
}

export function splitArguments(list: string): string[] {
  return splitList(list, 'expressions').map((part) => part.replace(/\s+/g, ' '));
}

export class Sources {
  private readonly files: SourceFile[];
  private readonly kernels = new Map<string, KernelSource | undefined>();

  constructor(files: readonly SourceFile[]) {
    this.files = files.map(({ name, text }) => ({ name, text: codeOnly(text) }));
  }

  /** `name` may be qualified, or a template's instance. */
  kernel(name: string): KernelSource | undefined {
    if (!this.kernels.has(name)) this.kernels.set(name, this.findKernel(name));
    return this.kernels.get(name);
  }

  private findKernel(name: string): KernelSource | undefined {
    const bare = /\b(\w+)\s*(?:<.*)?$/.exec(name.replace(/<.*/, ''))?.[1];
    for (const { text } of bare ? this.files : []) {
      const head = new RegExp(`\\b${bare}\\s*\\(`, 'g');
      while (head.test(text)) {
        const list = enclosed(text, head.lastIndex - 1);
        const after = (head.lastIndex += list.length + 1);
        const [gap] = /^\s*\{/.exec(text.slice(after)) ?? [];
        if (gap === undefined) continue;
        const body = enclosed(text, after + gap.length - 1);
        return { parameters: splitArguments(list), body };
      }
    }
    return undefined;
  }

  find(pattern: RegExp): RegExpExecArray | undefined {
    for (const { text } of this.files) {
      const found = pattern.exec(text);
      if (found) return found;
    }
    return undefined;
  }

  /** A few lines from this one on, which hold a call that starts there. */
  from(file: string | null, line: number | null): string {
    const lines = this.files.find(({ name }) => name === file)?.text.split('\n') ?? [];
    return line ? lines.slice(line - 1, line + 3).join('\n') : '';
  }

  /** The arguments of the first call on a line to a function that `names` matches. */
  argumentsAt(file: string | null, line: number | null, names: RegExp): string[] {
    const text = this.from(file, line);
    const call = new RegExp(`^[^\\n]*?\\b(?:${names.source})\\s*\\(`).exec(text);
    return call ? splitArguments(enclosed(text, call[0].length - 1)) : [];
  }

  /** An expression, followed by whatever defines the names in it. */
  expand(expression: string): string {
    const texts = [expression];
    const seen = new Set<string>();
    for (let depth = 0, from = 0; depth < DEEPEST_DEFINITION; depth++) {
      const level = texts.slice(from).filter(({ length }) => length <= LONGEST_EXPANSION);
      from = texts.length;
      for (const [name] of level.join(' ').matchAll(/\b[A-Za-z_]\w*/g)) {
        if (seen.has(name) || seen.size === MOST_EXPANDED_NAMES) continue;
        seen.add(name);
        const definition = this.definitionOf(name);
        if (definition !== undefined) texts.push(definition);
      }
    }
    return texts.join('; ');
  }

  private definitionOf(name: string): string | undefined {
    const forms = [
      String.raw`#\s*define\s+${name}\b([^\n]*)`,
      String.raw`\b${name}\s*=(?!=)([^;]*)`,
      String.raw`\bdim3\s(?:(?:(?!\bdim3\s)[^;])*?,)?\s*${name}\s*[({]([^;]*)`,
    ];
    const [, macro, value, extent] = this.find(new RegExp(forms.join('|'))) ?? [];
    return macro ?? value ?? extent;
  }
}
