/** Zooming and panning, in units in which the whole picture runs from 0 to 1, rightwards and downwards. */

export type Pair<T = number> = readonly [x: T, y: T];
export type Span = readonly [from: number, to: number];

export interface Viewport {
  centre: Pair;
  zoom: number;
}

export interface Axis {
  /** How much is in view before any zoom. Above 1 there is a margin. */
  reach: number;
  /** Zooming in shows no less than this. */
  least: number;
  /** There is more to see beyond the picture's edges. */
  isOpen?: boolean;
}

export const WHOLE: Viewport = { centre: [0.5, 0.5], zoom: 1 };
export const FIXED_AXIS: Axis = { reach: 1, least: 1 };
const FARTHEST_OUT = 2 ** -20;

function both<T>(compute: (axis: 0 | 1) => T): Pair<T> {
  return [compute(0), compute(1)];
}

export function spansOf({ centre, zoom }: Viewport, axes: Pair<Axis>): Pair<Span> {
  return both((axis) => {
    const { reach, least, isOpen } = axes[axis];
    const half = Math.max(reach / zoom, least) / 2;
    const inside = half >= 0.5 ? 0.5 : Math.max(half, Math.min(1 - half, centre[axis]));
    const middle = isOpen ? centre[axis] : inside;
    return [middle - half, middle + half];
  });
}

export function zoomRange(axes: Pair<Axis>): Span {
  const most = Math.max(1, ...axes.map(({ reach, least }) => reach / least));
  return [axes.some(({ isOpen }) => isOpen) ? FARTHEST_OUT : 1, most];
}

export function along([from, to]: Span, share: number): number {
  return from * (1 - share) + to * share;
}

/** Where a place in the picture is, as shares of the view. */
export function shareIn(spans: Pair<Span>, place: Pair): Pair {
  return both((axis) => (place[axis] - spans[axis][0]) / (spans[axis][1] - spans[axis][0]));
}

/** What is at `anchor`, a share of the view on each axis, stays there. */
export function zoomed(
  viewport: Viewport,
  axes: Pair<Axis>,
  factor: number,
  anchor: Pair = [0.5, 0.5],
): Viewport {
  const [least, most] = zoomRange(axes);
  const zoom = Math.max(least, Math.min(most, viewport.zoom * factor));
  const [before, after] = [spansOf(viewport, axes), spansOf({ ...viewport, zoom }, axes)];
  const centre = both((axis) => {
    const size = after[axis][1] - after[axis][0];
    return along(before[axis], anchor[axis]) + size * (0.5 - anchor[axis]);
  });
  return { centre, zoom };
}

/** Moves the view by a share of its own size. */
export function panned(viewport: Viewport, axes: Pair<Axis>, by: Pair): Viewport {
  const spans = spansOf(viewport, axes);
  return { ...viewport, centre: both((axis) => along(spans[axis], 0.5 + by[axis])) };
}

/** Moves the view only if `place` is outside it. */
export function showing(viewport: Viewport, axes: Pair<Axis>, place: Pair): Viewport {
  const isInside = spansOf(viewport, axes).every(
    ([from, to], axis) => place[axis]! >= from && place[axis]! <= to,
  );
  return isInside ? viewport : { ...viewport, centre: place };
}

/** The whole elements, of `count`, that a span touches. */
export function elementsIn([from, to]: Span, count: number): Span {
  const first = Math.max(0, Math.min(count - 1, Math.floor(from * count)));
  return [first, Math.max(first + 1, Math.min(count, Math.ceil(to * count)))];
}
