import { findNodeAtLocation, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { failure } from '../diagnostics.ts';
import { positionAt, type SourceFile } from '../source/files.ts';
import { parsePath } from '../validation.ts';

/** A launch as the text of a file. */

const STRICT = { disallowComments: true };

const MISTAKES: Record<string, string> = {
  CommaExpected: 'a comma is missing',
  ColonExpected: 'a colon is missing',
  ValueExpected: 'a value is missing; is there a comma too many?',
  PropertyNameExpected: 'a name in double quotes is missing; is there a comma too many?',
  CloseBraceExpected: 'a } is missing',
  CloseBracketExpected: 'a ] is missing',
  EndOfFileExpected: 'there is text after its end',
  InvalidCommentToken: 'JSON has no comments',
  InvalidSymbol: 'names and expressions need straight double quotes',
  UnexpectedEndOfString: 'a string is not closed',
};

function syntaxErrors(text: string): ParseError[] {
  const errors: ParseError[] = [];
  try {
    parseTree(text, errors, STRICT);
  } catch {
    // Nesting overflowed the stack; the errors so far still stand.
  }
  return errors;
}

/** Throws a `RunFailure` with the place of the first mistake where the text is not JSON. */
export function parseLaunchText({ name, text }: SourceFile): unknown {
  try {
    // As a launch, null would mean that none was given.
    return (JSON.parse(text) as unknown) ?? [];
  } catch {
    const [first] = syntaxErrors(text);
    const mistake = text.trim()
      ? first && MISTAKES[printParseErrorCode(first.error)]
      : 'it is empty';
    const message = `The launch is not valid JSON: ${mistake ?? 'this cannot stand here'}`;
    throw failure('launch-error', 'invalid-launch', message.replace(/(?<!\?)$/, '.'), {
      file: name,
      ...positionAt(text, first?.offset ?? 0),
    });
  }
}

/** Where a field such as `steps[0].threads` is written; for a missing one, the nearest that holds it. */
export function locateField(
  text: string,
  field: string,
): { line: number; column: number } | undefined {
  const path = parsePath(field);
  try {
    const root = parseTree(text);
    for (let length = path.length; root && length > 0; length--) {
      const node = findNodeAtLocation(root, path.slice(0, length));
      if (node)
        return positionAt(text, (node.parent?.type === 'property' ? node.parent : node).offset);
    }
  } catch {
    // Nesting overflowed the stack.
  }
  return undefined;
}

/** JSON with each buffer and each step on a line of its own. */
export function formatLaunch(launch: unknown): string {
  const inline = (value: unknown): string => {
    if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const members = membersOf(value).map(([label, inner]) => label + inline(inner));
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
  };
  const format = (value: unknown, indent: string, isList: boolean): string => {
    const short = inline(value);
    const fits = !isList && indent.length + short.length <= 90;
    if (typeof value !== 'object' || value === null || fits || short.length === 2) return short;
    if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) return short;
    const lines = membersOf(value).map(([label, inner]) => {
      const lists = label === '"buffers": ' || label === '"steps": ';
      return `${indent}  ${label}${format(inner, `${indent}  `, lists)}`;
    });
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
  };
  return `${format(launch, '', true)}\n`;
}

function membersOf(value: object): [label: string, value: unknown][] {
  return Object.entries(value)
    .filter(([, inner]) => inner !== undefined)
    .map(([key, inner]) => [Array.isArray(value) ? '' : `${JSON.stringify(key)}: `, inner]);
}
