import { PtxError, type Operand } from './syntax.ts';
import type { Tokens } from './tokens.ts';

type Literal = Extract<Operand, { kind: 'integer' | 'float' }>;

function parseLiteral(tokens: Tokens): Literal {
  const negative = tokens.accept('-');
  const { at } = tokens;
  const text = tokens.take('number', 'a number').replace(/U$/, '');
  const float = (bits: bigint, width: 32 | 64): Literal => ({
    kind: 'float',
    bits: negative ? bits ^ (1n << BigInt(width - 1)) : bits,
    width,
  });
  if (/^0f[\da-f]{8}$/i.test(text)) return float(BigInt(`0x${text.slice(2)}`), 32);
  if (/^0d[\da-f]{16}$/i.test(text)) return float(BigInt(`0x${text.slice(2)}`), 64);
  if (/^\d+[.e]/i.test(text)) {
    return float(new BigUint64Array(Float64Array.of(Number(text)).buffer)[0]!, 64);
  }
  const isInteger = text.length < 70 && /^(?:0[xb].+|0[0-7]*|[1-9]\d*)$/i.test(text);
  const value = isInteger ? BigInt(text.replace(/^0(?=\d)/, '0o')) : undefined;
  if (value === undefined || value >> 64n) {
    throw new PtxError(`${text.slice(0, 40)} is not a number that PTX has`, at);
  }
  return { kind: 'integer', value: negative ? -value : value };
}

export function parseInteger(tokens: Tokens): bigint {
  const { at } = tokens;
  const literal = parseLiteral(tokens);
  if (literal.kind !== 'integer') throw new PtxError('expected a whole number', at);
  return literal.value;
}

export function parseCount(tokens: Tokens): number {
  const { at } = tokens;
  const count = Number(parseInteger(tokens));
  if (count >= 0 && Number.isSafeInteger(count)) return count;
  throw new PtxError(`${count} cannot be a size or an index`, at);
}

function parseOffset(tokens: Tokens): bigint {
  return tokens.accept('+') || tokens.text === '-' ? parseInteger(tokens) : 0n;
}

function parseName(tokens: Tokens): string {
  const name = tokens.take('word', 'an operand');
  return tokens.is('dotted') ? name + tokens.next() : name;
}

export function parseOperand(tokens: Tokens): Operand {
  const first = tokens.nested(() => parseSingle(tokens));
  return tokens.accept('|') ? { kind: 'pair', items: [first, parseSingle(tokens)] } : first;
}

function parseSingle(tokens: Tokens): Operand {
  const items = (close: string): Operand[] => tokens.list(close, () => parseOperand(tokens));
  if (tokens.accept('{')) return { kind: 'vector', items: items('}') };
  if (tokens.accept('(')) return { kind: 'list', items: items(')') };
  if (tokens.accept('[')) {
    const base = tokens.is('word') ? parseName(tokens) : undefined;
    const offset = base === undefined ? parseInteger(tokens) : parseOffset(tokens);
    if (tokens.accept(',')) return { kind: 'address', base, offset, rest: items(']') };
    tokens.expect(']');
    return { kind: 'address', base, offset, rest: [] };
  }
  if (tokens.is('number') || tokens.text === '-') {
    const literal = parseLiteral(tokens);
    if (literal.kind !== 'integer' || !tokens.accept('(')) return literal;
    const of = parseOperand(tokens);
    tokens.expect(')');
    return { kind: 'masked', mask: literal.value, of };
  }
  if (tokens.accept('!')) {
    return { kind: 'name', name: parseName(tokens), offset: 0n, negated: true };
  }
  const name = parseName(tokens);
  if (name !== 'generic' || !tokens.accept('(')) {
    return { kind: 'name', name, offset: parseOffset(tokens) };
  }
  const variable = parseName(tokens);
  tokens.expect(')');
  return { kind: 'name', name: variable, offset: parseOffset(tokens), generic: true };
}
