/** A pass over many elements. It pauses often, so that a page can spread it over several tasks. */
export type Work<T> = Generator<undefined, T, undefined>;

/** Elements between two pauses: a millisecond or two. */
export const STINT = 65_536;

export function finish<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** The loop is in `visit` because engines optimise a plain function much better than a generator. */
export function* inStints(
  count: number,
  visit: (from: number, to: number) => void,
  stint = STINT,
): Work<void> {
  for (let from = 0; from < count; from += stint) {
    visit(from, Math.min(count, from + stint));
    yield;
  }
}
