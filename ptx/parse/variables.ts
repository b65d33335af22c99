import { parseCount, parseOperand } from './operands.ts';
import { PtxError, typeBytes, type Space, type Variable } from './syntax.ts';
import type { Tokens } from './tokens.ts';

const SPACES: readonly string[] = ['.reg', '.param', '.local', '.shared', '.global', '.const'];
const UNSIZED_TYPES = ['pred', 'texref', 'samplerref', 'surfref'];

type Head = Pick<Variable, 'space' | 'type' | 'lanes' | 'align' | 'external' | 'target'>;

export function startsVariable(tokens: Tokens): boolean {
  return SPACES.includes(tokens.text);
}

function parseHead(tokens: Tokens, external: boolean): Head {
  if (!startsVariable(tokens)) throw tokens.unexpected('a state space, such as .param');
  const space = tokens.next().slice(1) as Space;
  const head: Head = { space, type: '', lanes: 1, align: undefined, external };
  let describesTarget = false;
  while (tokens.is('dotted')) {
    const { at } = tokens;
    const word = tokens.next().slice(1);
    if (word === 'align') {
      const align = parseCount(tokens);
      if (!Number.isInteger(Math.log2(align))) throw new PtxError('align is a power of two', at);
      if (!describesTarget) head.align = align;
    } else if (word === 'attribute') {
      tokens.expect('(');
      tokens.list(')', () => tokens.take('dotted', 'an attribute'));
    } else if (word === 'ptr') describesTarget = true;
    else if (describesTarget && SPACES.includes(`.${word}`)) head.target = word as Space;
    else if (/^v[248]$/.test(word)) head.lanes = Number(word[1]);
    else if ([1, 2, 4, 8, 16].includes(typeBytes(word)) || UNSIZED_TYPES.includes(word)) {
      head.type = word;
    } else if (!describesTarget) throw new PtxError(`.${word} is not a type`, at);
  }
  if (!head.type) throw tokens.unexpected('a type, such as .b32');
  return head;
}

function parseDeclarator(tokens: Tokens, head: Head): Variable {
  const { at } = tokens;
  const name = tokens.take('word', 'a name');
  let registerCount: number | undefined;
  if (tokens.accept('<')) {
    registerCount = parseCount(tokens);
    tokens.expect('>');
  }
  const extents: number[] = [];
  while (tokens.accept('[')) {
    extents.push(tokens.text === ']' ? 0 : parseCount(tokens));
    tokens.expect(']');
  }
  const initializer = tokens.accept('=') ? parseOperand(tokens) : undefined;
  if (extents[0] === 0 && initializer?.kind === 'vector') extents[0] = initializer.items.length;
  return { kind: 'variable', at, name, ...head, extents, registerCount, initializer };
}

export function parseVariables(tokens: Tokens, external = false): Variable[] {
  const head = parseHead(tokens, external);
  return tokens.list(';', () => parseDeclarator(tokens, head));
}

/** A list in parentheses, which may be left out. */
export function parseParameters(tokens: Tokens): Variable[] {
  if (!tokens.accept('(')) return [];
  return tokens.list(')', () => parseDeclarator(tokens, parseHead(tokens, false)));
}
