import { valueOf, type Formula, type Position, type Variable } from './formula.ts';
import { cannotExport } from './targets.ts';

/** Writes formulas in a target language, so that they mean there what they mean in a launch. */

export const BINDING = {
  choice: 1,
  logic: 2,
  comparison: 3,
  sum: 4,
  product: 5,
  prefix: 6,
  atom: 7,
};

export interface Code {
  text: string;
  binding: number;
  /** An `integer` is a literal or a macro, which C++ and Python would not treat as a double. */
  type: 'real' | 'integer' | 'truth';
}

export interface Dialect {
  /** What converts a truth, or an integer, to a double. */
  toReal: string;
  hasIntegers: boolean;
  /** Of Infinity, NaN, pi and e. */
  special: ReadonlyMap<number, string>;
  /** The functions that stand in for operators, and those that are not `mathPrefix` and their name. */
  functions: Record<string, string>;
  mathPrefix: string;
  /** Operators that are spelt otherwise. */
  operators: Record<string, string>;
  /** Where dividing two plain numbers by zero is an error: a function that does not mind. */
  divide?: string;
  exact(value: bigint): string;
  lambda(parameters: string[], body: string): string;
  element(array: string, indices: string): string;
}

/** The identifiers that things have in the program being written. */
export interface Identifiers {
  constant(name: string): { identifier: string; isMacro: boolean };
  variable(variable: Variable): string;
  array(name: string): string;
}

const LONGEST_CODE = 200_000;
const INFIX: Record<string, number> = {
  '+': BINDING.sum,
  '-': BINDING.sum,
  '*': BINDING.product,
  '/': BINDING.product,
  '%': BINDING.product,
};

const atom = (text: string, type: Code['type'] = 'real'): Code => ({
  text,
  binding: BINDING.atom,
  type,
});

function within(least: number, { text, binding }: Code): string {
  return binding >= least ? text : `(${text})`;
}

export class Printer {
  /** Of `i`, `row` and `col`: those that have been printed since it was last cleared. */
  readonly positions = new Set<Position>();

  constructor(
    private readonly dialect: Dialect,
    private readonly identifiers: Identifiers,
  ) {}

  /** As a number, which may still be an integer literal. */
  number(formula: Formula): string {
    return this.numeric(formula).text;
  }

  /** As a double. */
  real(formula: Formula): string {
    return this.promoted(this.numeric(formula)).text;
  }

  private numeric(formula: Formula): Code {
    const code = this.code(formula);
    return code.type === 'truth' ? atom(`${this.dialect.toReal}(${code.text})`) : code;
  }

  private promoted(code: Code): Code {
    if (code.type !== 'integer') return code;
    if (/^-?\d+$/.test(code.text)) return { ...code, text: `${code.text}.0`, type: 'real' };
    return atom(`${this.dialect.toReal}(${code.text})`);
  }

  /** One double among the operands makes the arithmetic a double's. */
  private operands(formulas: Formula[]): Code[] {
    const codes = formulas.map((formula) => this.numeric(formula));
    if (codes.some(({ type }) => type === 'real')) return codes;
    const chosen = Math.max(
      0,
      formulas.findIndex(({ kind }) => kind === 'number'),
    );
    return codes.with(chosen, this.promoted(codes[chosen]!));
  }

  private truth(formula: Formula): Code {
    const code = this.code(formula);
    return code.type === 'truth' ? code : this.comparison('!=', code, atom('0'));
  }

  private comparison(operator: string, left: Code, right: Code): Code {
    const symbol = this.dialect.operators[operator] ?? operator;
    const text = `${within(BINDING.sum, left)} ${symbol} ${within(BINDING.sum, right)}`;
    return { text, binding: BINDING.comparison, type: 'truth' };
  }

  private call(name: string, operands: Code[], type: Code['type'] = 'real'): Code {
    const callee = this.dialect.functions[name] ?? this.dialect.mathPrefix + name;
    return atom(`${callee}(${operands.map(({ text }) => text).join(', ')})`, type);
  }

  private code(formula: Formula): Code {
    const code = this.uncheckedCode(formula);
    if (code.text.length <= LONGEST_CODE) return code;
    throw cannotExport('An expression has too many calls of rand() that depend on each other.');
  }

  private uncheckedCode(formula: Formula): Code {
    const { dialect, identifiers } = this;
    switch (formula.kind) {
      case 'number':
        return this.literal(formula.value);
      case 'exact':
        return atom(dialect.exact(formula.value));
      case 'constant': {
        const { identifier, isMacro } = identifiers.constant(formula.name);
        return atom(identifier, isMacro ? 'integer' : 'real');
      }
      case 'variable':
        return atom(identifiers.variable(formula));
      case 'position':
        this.positions.add(formula.name);
        return atom(formula.name);
      case 'operation':
        return this.operation(formula.operator, formula.operands);
      case 'call':
        return this.call(formula.name, this.operands(formula.operands));
      case 'choice': {
        const test = this.truth(formula.operands[0]!);
        const [yes, no] = this.operands(formula.operands.slice(1)) as [Code, Code];
        if (dialect.functions['?']) return this.call('?', [test, yes, no]);
        const text = `${test.text} ? ${within(BINDING.logic, yes)} : ${no.text}`;
        return { text, binding: BINDING.choice, type: 'real' };
      }
      case 'sum': {
        const [count, term] = formula.operands as [Formula, Formula];
        const body = dialect.lambda([identifiers.variable(formula.counter)], this.real(term));
        return this.call('sum', [this.numeric(count), atom(body)]);
      }
      case 'element': {
        const indices = formula.operands.map((index) => this.number(index));
        return atom(dialect.element(identifiers.array(formula.array), indices.join(', ')));
      }
      case 'random': {
        const seed = atom(`0x${formula.seed.toString(16).padStart(8, '0')}`);
        const element = this.code({ kind: 'position', name: 'i' });
        return this.call('rand', [seed, element, this.numeric(formula.operands[0]!)]);
      }
    }
  }

  private literal(value: number): Code {
    if (value < 0 || Object.is(value, -0)) return this.negated(this.literal(-value));
    const special = this.dialect.special.get(value);
    if (special) return atom(special);
    const text = value > 0 && value < 0.001 ? value.toExponential() : String(value);
    if (!this.dialect.hasIntegers || !/^\d+$/.test(text)) return atom(text);
    return value < 2 ** 31 ? atom(text, 'integer') : atom(`${text}.0`);
  }

  private negated(code: Code): Code {
    // An integer has no negative zero.
    const operand = code.text === '0' ? this.promoted(code) : code;
    return {
      text: `-${within(BINDING.atom, operand)}`,
      binding: BINDING.prefix,
      type: operand.type,
    };
  }

  private operation(operator: string, operands: Formula[]): Code {
    const { dialect } = this;
    const [first, second] = operands as [Formula, Formula?];
    if (operator === '!') {
      const code = this.code(first);
      if (code.type !== 'truth') return this.comparison('==', code, atom('0'));
      if (dialect.functions['!']) return this.call('!', [code], 'truth');
      return { text: `!${within(BINDING.atom, code)}`, binding: BINDING.atom, type: 'truth' };
    }
    if (!second && operator === '-') return this.negated(this.numeric(first));
    if (dialect.functions[operator]) return this.call(operator, this.operands(operands));
    if (operator === '&&' || operator === '||') {
      const symbol = dialect.operators[operator];
      // NumPy's & and | bind more tightly than its comparisons.
      const sides = operands.map((side) => {
        const isChain = side.kind === 'operation' && side.operator === operator;
        return within(
          isChain ? BINDING.logic : symbol ? BINDING.atom : BINDING.comparison,
          this.truth(side),
        );
      });
      return { text: sides.join(` ${symbol ?? operator} `), binding: BINDING.logic, type: 'truth' };
    }
    const binding = INFIX[operator];
    if (!binding) return this.comparison(operator, this.numeric(first), this.numeric(second!));
    const [left, right] = this.operands(operands) as [Code, Code];
    if (operator === '/' && dialect.divide && valueOf(second!) === 0) {
      return atom(`${dialect.divide}(${left.text}, ${right.text})`);
    }
    // Compilers warn of dividing by an integer zero.
    const after = operator === '/' && right.text === '0' ? this.promoted(right) : right;
    const text = `${within(binding, left)} ${operator} ${within(binding + 1, after)}`;
    return { text, binding, type: 'real' };
  }
}
