import { pointsOf } from '../../core/pictures/layout.ts';
import { NO_EXTENT, numbersOf, survey, union, wholeSeries } from '../../core/pictures/numbers.ts';
import type { Extent, Numbers, Series } from '../../core/pictures/numbers.ts';
import { boundsAround, bulkOf, scatter } from '../../core/pictures/scatter.ts';
import type { Cloud, Scatter } from '../../core/pictures/scatter.ts';
import { studyOf, type Study, type Subject } from '../../core/pictures/study.ts';
import { ticksOf } from '../../core/pictures/ticks.ts';
import { along, type Pair, type Span } from '../../core/pictures/viewport.ts';
import type { Work } from '../../core/pictures/work.ts';
import { drawPixels, type Box } from './canvas.ts';
import type { Scene } from './chart.ts';

export interface Points extends Cloud {
  /** The buffers that x and y come from. */
  studies: Pair<Study>;
  extents: Pair<Extent>;
}

export interface PointsScene extends Scene {
  drawn: Scatter;
}

const bulks = new WeakMap<Uint8Array, [x?: Extent, y?: Extent]>();

/** A field of a struct is x, and its `partner` is y. Any other buffer has both. */
export function* findPoints(study: Study, partner: Subject | undefined): Work<Points> {
  const other = partner ? yield* studyOf(partner) : study;
  const seriesOf = (axis: 0 | 1, values: Numbers): Series =>
    partner ? wholeSeries(values) : pointsOf(values, study.buffer.shape)[axis];

  /** All of a still picture. Of an animation, all of its start and the bulk of each frame. */
  function* extentOf(axis: 0 | 1, { buffer, frames = [buffer.bytes] }: Study): Work<Extent> {
    let extent: Extent = yield* survey(seriesOf(axis, yield* numbersOf(buffer.type, frames[0]!)));
    for (const frame of frames.slice(1)) {
      const known = bulks.get(frame) ?? [];
      bulks.set(frame, known);
      known[axis] ??= {
        ...NO_EXTENT,
        ...bulkOf(seriesOf(axis, yield* numbersOf(buffer.type, frame))),
      };
      extent = union(extent, known[axis]);
      yield;
    }
    return extent;
  }

  return {
    x: seriesOf(0, study.values),
    y: seriesOf(1, other.values),
    wrong: [study.wrong?.mask, other.wrong?.mask],
    studies: [study, other],
    extents: [yield* extentOf(0, study), yield* extentOf(1, other)],
  };
}

/** The values at the edges of the unzoomed picture: left and right, then top and bottom. */
export function edgesOf({ extents }: Points, area: Box): Pair<Span> {
  const { left, right, top, bottom } = boundsAround(...extents, area.width / area.height);
  return [
    [left, right],
    [top, bottom],
  ];
}

export function* pointsScene(
  points: Points,
  spans: Pair<Span>,
  size: { width: number; height: number; area: Box },
  ratio: number,
): Work<PointsScene> {
  const { area } = size;
  const [across, down] = edgesOf(points, area);
  const [left, right] = [along(across, spans[0][0]), along(across, spans[0][1])];
  const [top, bottom] = [along(down, spans[1][0]), along(down, spans[1][1])];
  const [width, height] = [Math.round(area.width * ratio), Math.round(area.height * ratio)];
  const drawn = yield* scatter(points, { left, right, bottom, top }, width, height);
  return {
    ...{
      ...size,
      drawn,
      positions: [],
      traces: [{ colour: [0, 0, 0], style: 'line', values: [] }],
    },
    x: { span: [left, right], ticks: ticksOf([left, right], Math.max(1, area.width / 70)) },
    y: { span: [bottom, top], ticks: ticksOf([bottom, top], Math.max(1, area.height / 70)) },
    mark: ({ context, box }) => drawPixels(context, drawn, box),
  };
}
