import jsep from 'jsep';
import { launchError } from '../diagnostics.ts';
import { overLimit, type Limits } from '../limits.ts';
import { messageOf } from '../wording.ts';

export type Node = jsep.CoreExpression;

// A flat chain such as a + b + c + … is not nesting, so its length needs a bound of its own.
const MAX_LENGTH = 4096;

// jsep reads neither C's hexadecimal numbers nor its `f` and `u` suffixes.
const C_NUMBER = /\b0x[\da-f]+u?\b|(?<![\w.])(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?[fu]\b/gi;

export function nestsTooDeeply(field: string, limits: Limits): Error {
  return overLimit('expressionDepth', limits, `${field}: the expression nests too deeply.`, {
    field,
  });
}

export function parseExpression(text: string, field: string, limits: Limits): Node {
  const tooDeep = (): Error => nestsTooDeeply(field, limits);
  if (bracketDepth(text) > limits.expressionDepth) throw tooDeep();
  if (text.length > MAX_LENGTH) {
    throw launchError(field, `an expression can have at most ${MAX_LENGTH} characters.`);
  }
  if (text.trim() === '') throw launchError(field, 'the expression is empty.');
  let tree: Node;
  try {
    // jsep would take a pasted no-break space for a letter.
    tree = jsep(text.replace(/\s/g, ' ').replace(C_NUMBER, plainNumber)) as Node;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    throw launchError(field, `cannot read "${text}": ${messageOf(error)}.`);
  }
  if (treeDepth(tree) > limits.expressionDepth) throw tooDeep();
  return tree;
}

function plainNumber(literal: string): string {
  return String(Number(literal.replace(/^0x/i.test(literal) ? /u$/i : /[fu]$/i, '')));
}

function bracketDepth(text: string): number {
  let depth = 0;
  let deepest = 0;
  for (const character of text) {
    if (character === '(' || character === '[') deepest = Math.max(deepest, ++depth);
    else if (character === ')' || character === ']') depth--;
  }
  return deepest;
}

function treeDepth(tree: jsep.Expression): number {
  const node = tree as Node;
  const below = (...children: jsep.Expression[]): number =>
    1 + Math.max(0, ...children.map(treeDepth));
  switch (node.type) {
    case 'BinaryExpression':
      return Math.max(treeDepth(node.left), below(node.right));
    case 'UnaryExpression':
      return below(node.argument);
    case 'ConditionalExpression':
      return below(node.test, node.consequent, node.alternate);
    case 'CallExpression':
      return below(...node.arguments);
    case 'MemberExpression':
      return below(node.object, node.property);
    default:
      return 0;
  }
}
