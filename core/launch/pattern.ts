import { elementCount, isFloat, type Elements, type Scalar } from '../scalar.ts';
import { capitalised, formatCount, plural } from '../wording.ts';
import type { BufferLayout } from './values.ts';

/** The least and greatest of some numbers. NaN among them makes both NaN. */
class Span {
  least = Infinity;
  most = -Infinity;

  add(value: number): void {
    this.least = Math.min(this.least, value);
    this.most = Math.max(this.most, value);
  }

  get length(): number {
    return this.most - this.least + 1;
  }

  /** The one value that all the numbers share, give or take rounding. */
  get common(): number | undefined {
    const close = this.most - this.least <= 1e-4 * Math.abs(this.most);
    return close && Number.isFinite(this.most) ? Number(this.most.toPrecision(5)) : undefined;
  }
}

/** Finds what a buffer's wrong elements have in common, in one pass and constant memory. */
export class MistakeTally {
  count = 0;
  private untouched = 0;
  private notNumbers = 0;
  private readonly indices = new Span();
  private readonly gaps = new Span();
  private readonly rows = new Span();
  private readonly columns = new Span();
  private readonly ratios = new Span();
  private readonly offsets = new Span();
  private readonly relativeErrors = new Span();

  constructor(
    private readonly buffer: BufferLayout,
    private readonly initial: Elements,
  ) {}

  add(index: number, actual: Scalar, expected: Scalar): void {
    const [got, wanted] = [Number(actual), Number(expected)];
    const width = this.buffer.shape.at(-1)!;
    if (this.count++ > 0) this.gaps.add(index - this.indices.most);
    if (Object.is(actual, this.initial[index])) this.untouched++;
    if (Number.isNaN(got)) this.notNumbers++;
    this.indices.add(index);
    this.rows.add(Math.floor(index / width));
    this.columns.add(index % width);
    this.ratios.add(got / wanted);
    this.offsets.add(got - wanted);
    this.relativeErrors.add(Math.abs((got - wanted) / wanted));
  }

  describe(): string | null {
    const where = this.where();
    const [are, were] = this.count === 1 ? ['is', 'was'] : ['are', 'were'];
    const subject = where ?? plural(this.count, 'element');
    if (this.untouched === this.count) {
      const reachesEnd = this.indices.most === this.initial.length - 1 && this.count > 1;
      const advice = reachesEnd && where ? ' Does the grid cover the whole buffer?' : '';
      return `${capitalised(subject)} ${were} never written.${advice}`;
    }
    const how = this.how();
    return where || how ? `${capitalised(subject)} ${are} ${how ?? 'wrong.'}` : null;
  }

  private where(): string | undefined {
    const { count, indices, rows, columns, gaps } = this;
    const { shape } = this.buffer;
    const total = elementCount(shape);
    const width = shape.at(-1)!;
    if (count === total)
      return total === 1 ? 'the only element' : `all ${plural(total, 'element')}`;
    if (shape.length > 1 && count > 1 && count === rows.length * columns.length) {
      const height = total / width;
      if (columns.length === width) return `the elements of ${run(rows, height, 'row')}`;
      if (rows.length === height) return `the elements of ${run(columns, width, 'column')}`;
    }
    if (count === indices.length) return run(indices, total, 'element');
    if (count > 2 && gaps.length === 1) {
      const [from, step] = [indices.least, gaps.least];
      return `elements ${from}, ${from + step}, ${from + 2 * step} and so on (one in ${step})`;
    }
    return undefined;
  }

  private how(): string | undefined {
    if (this.notNumbers === this.count) return 'NaN.';
    const error = this.relativeErrors.most;
    if (isFloat(this.buffer.type) && error < 1e-3) {
      return `off by at most ${error.toExponential(1)} of the expected value. That looks like rounding: a larger rtol would accept it.`;
    }
    if (this.count < 3) return undefined;
    const [ratio, offset] = [this.ratios.common, this.offsets.common];
    if (ratio === 0) return 'zero.';
    if (ratio !== undefined && ratio !== 1) return `${ratio} times the expected value.`;
    if (offset) return `too ${offset > 0 ? 'large' : 'small'} by ${Math.abs(offset)}.`;
    return undefined;
  }
}

function run({ least, most, length }: Span, total: number, noun: string): string {
  const amount = length === 1 ? noun : plural(length, noun);
  if (least === 0) return `the first ${amount}`;
  if (most === total - 1) return `the last ${amount}`;
  if (length === 1) return `${noun} ${formatCount(least)}`;
  return `${noun}s ${formatCount(least)} to ${formatCount(most)}`;
}
