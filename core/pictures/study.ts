import { agrees, type ExpectationReport } from '../launch/expect.ts';
import type { BufferContents } from '../result.ts';
import { formatScalar, viewAs, type ScalarType } from '../scalar.ts';
import { columnOf } from './layout.ts';
import { NO_EXTENT, numbersOf, survey, union } from './numbers.ts';
import type { Extent, Numbers, Survey, Tally } from './numbers.ts';
import { inStints, STINT, type Work } from './work.ts';

/** A buffer, and what is known of it. */
export interface Subject {
  buffer: BufferContents;
  report?: ExpectationReport | undefined;
  /** Without these, only the few wrong elements that the report lists are known. */
  expected?: Uint8Array | undefined;
  /** All the frames so far, where the buffer is one of an animation. */
  frames?: readonly Uint8Array[] | undefined;
}

/** What every picture of a subject starts from. */
export interface Study extends Subject {
  values: Numbers;
  survey: Survey;
  /** Over all frames, so that a colour or a height means the same in each. */
  extent: Extent;
  wrong: (Tally & { mask: Uint8Array }) | undefined;
  expectedValues: Numbers | undefined;
}

export interface Reading {
  /** Exact; empty past the end of a buffer that was cut short. */
  text: string;
  /** Set for an element that is known to be wrong. */
  expected: string | undefined;
}

export function readerOf({ buffer, report, expected }: Subject): (index: number) => Reading {
  const { type } = buffer;
  const elements = viewAs(type, buffer.bytes);
  const wanted = expected && viewAs(type, expected);
  const expectedAt = (index: number): string | undefined => {
    if (!wanted || !report) return report?.first.find((each) => each.index === index)?.expected;
    const value = wanted[index]!;
    return agrees(elements[index]!, value, report) ? undefined : formatScalar(type, value);
  };
  return (index) =>
    index < elements.length
      ? { text: formatScalar(type, elements[index]!), expected: expectedAt(index) }
      : { text: '', expected: undefined };
}

/** An animation would otherwise go through all of its frames again to show each one. */
const surveys = new WeakMap<Uint8Array, Map<string, Survey>>();

function* surveyOf(type: ScalarType, bytes: Uint8Array, columns = 1, column = 0): Work<Survey> {
  const known = surveys.get(bytes) ?? new Map<string, Survey>();
  surveys.set(bytes, known);
  const key = `${column}/${columns}`;
  if (!known.has(key))
    known.set(key, yield* survey(columnOf(yield* numbersOf(type, bytes), columns, column)));
  return known.get(key)!;
}

/** Over all frames, of one in every `columns` elements. */
export function* extentOf({ buffer, frames = [] }: Subject, columns = 1, column = 0): Work<Extent> {
  let extent = NO_EXTENT;
  for (const bytes of [buffer.bytes, ...frames])
    extent = union(extent, yield* surveyOf(buffer.type, bytes, columns, column));
  return extent;
}

export function* studyOf(subject: Subject): Work<Study> {
  const { type, bytes } = subject.buffer;
  const values = yield* numbersOf(type, bytes);
  const expectedValues = subject.expected && (yield* numbersOf(type, subject.expected));
  return {
    ...subject,
    values,
    expectedValues,
    survey: yield* surveyOf(type, bytes),
    extent: yield* extentOf(subject),
    wrong: yield* findWrong(subject, values, expectedValues),
  };
}

function* findWrong(
  { buffer: { type, bytes }, report, expected }: Subject,
  values: Numbers,
  expectedValues: Numbers | undefined,
): Work<Study['wrong']> {
  if (!report || report.wrong === 0) return undefined;
  const wrong = { mask: new Uint8Array(values.length), count: 0, first: -1 };
  const mark = (index: number): void => {
    wrong.mask[index] = 1;
    if (wrong.count++ === 0) wrong.first = index;
  };
  if (expected && expectedValues) {
    // As numbers, 64-bit integers that differ may look the same.
    const [got, wanted] =
      type === 'i64' || type === 'u64'
        ? [viewAs(type, bytes), viewAs(type, expected)]
        : [values, expectedValues];
    const visit = (from: number, to: number): void => {
      for (let at = from; at < to; at++) if (!agrees(got[at]!, wanted[at]!, report)) mark(at);
    };
    yield* inStints(values.length, visit, STINT / 4);
  } else for (const { index } of report.first) if (index < values.length) mark(index);
  return wrong.count > 0 ? wrong : undefined;
}
