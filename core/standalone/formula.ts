import type jsep from 'jsep';
import {
  BINARY_OPERATORS,
  BUILT_IN_CONSTANTS,
  FUNCTIONS,
  UNARY_OPERATORS,
  VARIADIC_FUNCTIONS,
} from '../expression/operators.ts';
import { parseExpression, type Node } from '../expression/parse.ts';
import type { Quantity } from '../launch/schema.ts';
import type { Limits } from '../limits.ts';
import { own } from '../validation.ts';

/** A launch's expression with every name resolved, ready to be written in another language. */
export type Formula =
  | { kind: 'number'; value: number }
  /** A 64-bit integer that a double would round. It is only ever a whole formula. */
  | { kind: 'exact'; value: bigint }
  | { kind: 'constant'; name: string; value: number }
  | Variable
  | { kind: 'position'; name: Position }
  | { kind: 'operation'; operator: string; operands: Formula[] }
  | { kind: 'call'; name: string; operands: Formula[] }
  /** The test, then the two branches. */
  | { kind: 'choice'; operands: Formula[] }
  /** The count, then the term. */
  | { kind: 'sum'; counter: Variable; operands: Formula[] }
  /** `array` is a buffer, or a field such as `p.x`. */
  | { kind: 'element'; array: string; operands: Formula[] }
  /** `numberDraws` gives it one operand, which counts the element's earlier draws. */
  | { kind: 'random'; seed: number; operands: Formula[] };

/** A sum's or a loop's counter. `depth` tells it from an outer one of the same name. */
export interface Variable {
  kind: 'variable';
  name: string;
  depth: number;
}

export const POSITIONS = ['i', 'row', 'col'] as const;
export type Position = (typeof POSITIONS)[number];

export interface Names {
  limits: Limits;
  constant(name: string): number | undefined;
  /** What `len`, `rows` or `cols` gives. */
  measure(measure: string, buffer: string): Formula;
  variables?: Record<string, Formula>;
  seed?: number;
}

export const number = (value: number): Formula => ({ kind: 'number', value });

export function operation(operator: string, ...operands: Formula[]): Formula {
  return { kind: 'operation', operator, operands };
}

export function contains(formula: Formula, test: (part: Formula) => boolean): boolean {
  return (
    test(formula) ||
    ('operands' in formula && formula.operands.some((part) => contains(part, test)))
  );
}

/** Known for arithmetic on numbers and constants. */
export function valueOf(formula: Formula): number | undefined {
  if (formula.kind === 'number' || formula.kind === 'constant') return formula.value;
  if (formula.kind !== 'operation' && formula.kind !== 'call') return undefined;
  const values = formula.operands.map(valueOf);
  if (!values.every((value) => value !== undefined)) return undefined;
  if (formula.kind === 'call') return FUNCTIONS[formula.name]!(...values);
  const [first, second] = values.map((value) => () => value);
  const { operator } = formula;
  return (
    second ? BINARY_OPERATORS[operator]!(first!, second) : UNARY_OPERATORS[operator]!(first!)
  )();
}

/** As a size or a count is read: without its fraction. */
export function whole(formula: Formula): Formula {
  if (Number.isInteger(valueOf(formula))) return formula;
  return { kind: 'call', name: 'trunc', operands: [formula] };
}

/** `source` has passed the launch's own checks. */
export function readFormula(source: Quantity, field: string, names: Names): Formula {
  if (typeof source === 'number') return number(source);
  return read(parseExpression(source, field, names.limits), names, 0);
}

function nameOf(node: jsep.Expression | undefined): string {
  return (node as jsep.Identifier).name;
}

function read(tree: jsep.Expression, names: Names, depth: number): Formula {
  const node = tree as Node;
  const all = (...parts: jsep.Expression[]): Formula[] =>
    parts.map((part) => read(part, names, depth));
  switch (node.type) {
    case 'Literal':
      return number(Number(node.value));
    case 'Identifier': {
      const { name } = node;
      const variable = own(names.variables, name);
      if (variable) return variable;
      const value = names.constant(name);
      return value === undefined
        ? number(BUILT_IN_CONSTANTS[name]!)
        : { kind: 'constant', name, value };
    }
    case 'UnaryExpression':
      if (node.operator === '+') return read(node.argument, names, depth);
      return operation(node.operator, ...all(node.argument));
    case 'BinaryExpression':
      return operation(node.operator, ...all(node.left, node.right));
    case 'ConditionalExpression':
      return { kind: 'choice', operands: all(node.test, node.consequent, node.alternate) };
    case 'CallExpression':
      return readCall(node, names, depth);
    case 'MemberExpression': {
      const [path, indices]: [jsep.Expression[], jsep.Expression[]] = [[], []];
      let target = node as Node;
      for (; target.type === 'MemberExpression'; target = target.object as Node) {
        (target.computed ? indices : path).unshift(target.property);
      }
      return {
        kind: 'element',
        array: [target, ...path].map(nameOf).join('.'),
        operands: all(...indices),
      };
    }
    default:
      throw new Error(`${node.type} cannot be in an expression that has been checked`);
  }
}

const ALIASES: Record<string, string> = { fabs: 'abs', fmin: 'min', fmax: 'max' };
const OPERATOR_FUNCTIONS: Record<string, string> = { fmod: '%', pow: '**' };

function readCall(node: jsep.CallExpression, names: Names, depth: number): Formula {
  const written = nameOf(node.callee);
  const [first, count, term] = node.arguments;
  if (written === 'rand') return { kind: 'random', seed: names.seed!, operands: [] };
  if (['len', 'rows', 'cols'].includes(written)) return names.measure(written, nameOf(first));
  if (written === 'sum') {
    const counter: Variable = { kind: 'variable', name: nameOf(first), depth: depth + 1 };
    const inner = { ...names, variables: { ...names.variables, [counter.name]: counter } };
    return {
      kind: 'sum',
      counter,
      operands: [read(count!, names, depth), read(term!, inner, depth + 1)],
    };
  }
  const plain = own(FUNCTIONS, written) ? written : written.replace(/f$/, '');
  const name = ALIASES[plain] ?? plain;
  const operands = node.arguments.map((part) => read(part, names, depth));
  const operator = OPERATOR_FUNCTIONS[name];
  if (operator) return operation(operator, ...operands);
  if (!VARIADIC_FUNCTIONS.has(name)) return { kind: 'call', name, operands };
  return operands.reduce((left, right) => ({ kind: 'call', name, operands: [left, right] }));
}
