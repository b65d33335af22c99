import { parseCount, parseInteger, parseOperand } from './operands.ts';
import type { Instruction, PtxFunction, SourcePosition, Statement } from './syntax.ts';
import type { Tokens } from './tokens.ts';
import { parseParameters, parseVariables, startsVariable } from './variables.ts';

export function parseFunction(tokens: Tokens): PtxFunction {
  const isKernel = tokens.next() === '.entry';
  const results = isKernel ? [] : parseParameters(tokens);
  const { at } = tokens;
  const name = tokens.take('word', "a function's name");
  const parameters = parseParameters(tokens);
  const directives = parseDirectives(tokens);
  const body = tokens.accept(';') ? undefined : parseBlock(tokens);
  return { at, name, isKernel, results, parameters, directives, body };
}

function parseDirectives(tokens: Tokens): Map<string, number[]> {
  const directives = new Map<string, number[]>();
  while (tokens.is('dotted')) {
    if (skipPragma(tokens)) continue;
    const numbers: number[] = [];
    directives.set(tokens.next().slice(1), numbers);
    if (!tokens.is('number')) continue;
    do numbers.push(parseCount(tokens));
    while (tokens.accept(','));
  }
  return directives;
}

export function skipPragma(tokens: Tokens): boolean {
  if (!tokens.accept('.pragma')) return false;
  tokens.list(';', () => tokens.take('string', 'a string'));
  return true;
}

function parseBlock(tokens: Tokens): Statement[] {
  const body: Statement[] = [];
  tokens.expect('{');
  while (!tokens.accept('}')) {
    if (tokens.text === '{') {
      body.push({ kind: 'block', body: tokens.nested(() => parseBlock(tokens)) });
    } else if (startsVariable(tokens)) {
      for (const variable of parseVariables(tokens)) body.push(variable);
    } else if (tokens.accept('.loc')) body.push(parseLocation(tokens));
    else if (!tokens.accept(';') && !skipPragma(tokens)) body.push(parseStatement(tokens));
  }
  return body;
}

function parseSourcePosition(tokens: Tokens): SourcePosition {
  return { file: parseCount(tokens), line: parseCount(tokens), column: parseCount(tokens) };
}

function parseLocation(tokens: Tokens): Statement {
  const source = parseSourcePosition(tokens);
  let inlinedAt: SourcePosition | undefined;
  while (tokens.accept(',')) {
    if (tokens.accept('inlined_at')) inlinedAt = parseSourcePosition(tokens);
    else {
      tokens.expect('function_name');
      tokens.take(tokens.is('dotted') ? 'dotted' : 'word', 'a label');
      if (tokens.accept('+')) parseInteger(tokens);
    }
  }
  return { kind: 'location', source, inlinedAt };
}

function parseStatement(tokens: Tokens): Statement {
  let guard: Instruction['guard'];
  if (tokens.accept('@')) {
    const negated = tokens.accept('!');
    guard = { name: tokens.take('word', 'a predicate'), negated };
  }
  const { at } = tokens;
  const opcode = tokens.take('word', 'an instruction');
  if (!guard && tokens.accept(':')) return parseLabelled(tokens, opcode);
  const modifiers: string[] = [];
  while (tokens.is('dotted')) modifiers.push(tokens.next().slice(1));
  const operands = tokens.list(';', () => parseOperand(tokens));
  return { kind: 'instruction', at, opcode, modifiers, guard, operands };
}

function parseLabelled(tokens: Tokens, name: string): Statement {
  if (tokens.accept('.branchtargets') || tokens.accept('.calltargets')) {
    return { kind: 'targets', name, labels: tokens.list(';', () => tokens.take('word', 'a name')) };
  }
  if (!tokens.accept('.callprototype')) return { kind: 'label', name };
  parseParameters(tokens);
  tokens.expect('_');
  parseParameters(tokens);
  parseDirectives(tokens);
  tokens.expect(';');
  return { kind: 'targets', name, labels: [] };
}
