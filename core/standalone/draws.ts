import { contains, number, operation, whole, type Formula } from './formula.ts';
import { cannotExport } from './targets.ts';

/**
 * `rand()` gives an element's next draw, so it depends on the order of evaluation, which C++ leaves
 * open and NumPy does not have. This gives each call the number of its draw, as a formula.
 */
export function numberDraws(formula: Formula, field: string): Formula {
  return new DrawCounter(field).count(formula, NONE).formula;
}

interface Counted {
  formula: Formula;
  /** How many draws it makes. */
  draws: Formula;
}

const NONE = number(0);
const isRandom = ({ kind }: Formula): boolean => kind === 'random';
const isNumber = (formula: Formula, value: number): boolean =>
  formula.kind === 'number' && formula.value === value;

function plus(one: Formula, other: Formula): Formula {
  if (one.kind === 'number' && other.kind === 'number') return number(one.value + other.value);
  if (isNumber(one, 0)) return other;
  return isNumber(other, 0) ? one : operation('+', one, other);
}

function times(count: Formula, each: Formula): Formula {
  if (isNumber(each, 0)) return NONE;
  return isNumber(each, 1) ? count : operation('*', count, each);
}

function either(test: Formula, yes: Formula, no: Formula): Formula {
  const isSame = no.kind === 'number' && isNumber(yes, no.value);
  return isSame ? yes : { kind: 'choice', operands: [test, yes, no] };
}

class DrawCounter {
  constructor(private readonly field: string) {}

  count(formula: Formula, before: Formula): Counted {
    if (formula.kind === 'random') {
      return { formula: { ...formula, operands: [before] }, draws: number(1) };
    }
    if (!('operands' in formula) || !contains(formula, isRandom)) return { formula, draws: NONE };
    const [head, ...rest] = formula.operands;
    const first = this.count(head!, before);
    const next = plus(before, first.draws);
    const withRest = (others: Counted[], draws: Formula): Counted => ({
      formula: { ...formula, operands: [first, ...others].map((each) => each.formula) },
      draws: plus(first.draws, draws),
    });

    if (formula.kind === 'sum') {
      const { counter } = formula;
      const { draws: each } = this.count(rest[0]!, NONE);
      if (contains(each, isRandom)) {
        const why =
          'inside a sum, one rand() decides whether another is called, and that cannot be exported. Call both every time, as in (rand() < 0.5) * rand().';
        throw cannotExport(why, this.field);
      }
      const over = (terms: Formula): Formula =>
        each.kind === 'number'
          ? times(terms, each)
          : { kind: 'sum', counter, operands: [terms, each] };
      const term = this.count(rest[0]!, plus(next, over(counter)));
      return withRest(
        [term],
        over({ kind: 'call', name: 'max', operands: [whole(first.formula), NONE] }),
      );
    }
    const operator = formula.kind === 'operation' ? formula.operator : '';
    if (formula.kind === 'choice' || operator === '&&' || operator === '||') {
      const branches = rest.map((branch) => this.count(branch, next));
      const [one, other = NONE] = branches.map(({ draws }) => draws);
      const [yes, no] = operator === '||' ? [other, one!] : [one!, other];
      return withRest(branches, either(first.formula, yes, no));
    }
    let draws = NONE;
    const others = rest.map((operand) => {
      const counted = this.count(operand, plus(next, draws));
      draws = plus(draws, counted.draws);
      return counted;
    });
    return withRest(others, draws);
  }
}
