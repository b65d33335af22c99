import type { Device } from '../device.ts';
import type { Warn } from '../diagnostics.ts';
import type { RunEvent } from '../events.ts';
import type { Buffers, Part, PlannedBuffer } from '../launch/buffers.ts';
import { holderOf, MOST_FRAMES, type Animation } from '../launch/display.ts';
import type { Moment, Schedule } from '../launch/steps.ts';
import { formatLimit, LIMIT_SETTINGS, type Limits } from '../limits.ts';
import { formatBytes, formatCount, listNames, plural } from '../wording.ts';
import { inChunks } from './chunks.ts';

/** The frames that a run will take. */
export interface Film {
  buffer: PlannedBuffer;
  /** All of the buffer, or one field of its structs. */
  part: Part;
  moments: Moment[];
  /** Why there are fewer frames than the launch asks for, if there are. */
  thinned: string | null;
}

/** The first frame is taken before the first pass, the last is the result, and the rest are evenly spaced. */
export function planFilm(
  { buffer: name, every: asked = 1 }: Animation,
  buffers: Buffers,
  { moments, calls }: Schedule,
  limits: Limits,
  warn: Warn,
): Film | undefined {
  const buffer = buffers.get(holderOf(name));
  const passes = moments.length - 1;
  if (!buffer || passes < 1) return undefined;

  const part = buffer.parts.find(({ shown }) => shown.name === name);
  if (!part) {
    const names = listNames(
      buffer.parts.map(({ shown }) => shown.name),
      'or',
    );
    warn('animation.buffer', 'no-animation', `frames can be taken of ${names}.`);
    return undefined;
  }
  const { byteLength } = part.shown;
  const fitting = Math.floor(limits.animationBytes / byteLength);
  const room = `${formatLimit('animationBytes', limits.animationBytes)} (${LIMIT_SETTINGS.animationBytes.flag})`;
  if (fitting < 2) {
    const message = `${name} is ${formatBytes(byteLength)}, so not even two frames fit in ${room}. None was taken.`;
    warn('animation.buffer', 'no-animation', message);
    return undefined;
  }
  const most = Math.min(MOST_FRAMES, fitting);
  const every = asked * Math.ceil(Math.ceil(passes / asked) / (most - 1));
  const bound = fitting < MOST_FRAMES ? room : plural(MOST_FRAMES, 'frame');
  const thinned = `Thinned to a frame every ${formatCount(Math.min(every, passes))} passes, to fit in ${bound}.`;
  return {
    buffer,
    part,
    moments: [
      ...moments.filter(({ pass }) => pass % every === 0 && pass < passes),
      { ...moments[passes]!, calls: calls.length },
    ],
    thinned: every > asked ? thinned : null,
  };
}

export function* announce({ part, moments, thinned }: Film): Generator<RunEvent> {
  const { name, type: elementType, shape } = part.shown;
  const passes = moments.map(({ pass }) => pass);
  yield { type: 'animation', name, elementType, shape: [...shape], passes, thinned };
}

export async function* takeFrame(
  device: Device,
  { buffer, part }: Film,
  { storage }: Moment,
): AsyncGenerator<RunEvent> {
  const bytes = buffer.blank();
  await device.read(storage, bytes);
  yield { type: 'frame', name: part.shown.name };
  yield* inChunks(part.shown.name, part.from(bytes));
}
