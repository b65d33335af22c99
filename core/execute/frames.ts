import type { Device } from '../device.ts';
import type { Warn } from '../diagnostics.ts';
import type { RunEvent } from '../events.ts';
import type { Buffers, Part, PlannedBuffer } from '../launch/buffers.ts';
import { holderOf, isWithin, MOST_FRAMES, type Animation } from '../launch/display.ts';
import type { Moment, Schedule } from '../launch/steps.ts';
import { formatLimit, LIMIT_SETTINGS, type Limits } from '../limits.ts';
import { formatBytes, formatCount, listNames, plural } from '../wording.ts';
import { inChunks } from './chunks.ts';

/** The frames that a run will take. */
export interface Film {
  buffer: PlannedBuffer;
  /** All of the buffer, or fields of its structs. */
  parts: Part[];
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

  const parts = buffer.parts.filter(({ shown }) => isWithin(shown.name, name));
  if (parts.length === 0) {
    const names = listNames(
      buffer.parts.map(({ shown }) => shown.name),
      'or',
    );
    warn('animation.buffer', 'no-animation', `frames can be taken of ${names}.`);
    return undefined;
  }
  const byteLength = parts.reduce((sum, { shown }) => sum + shown.byteLength, 0);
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
    parts,
    moments: [
      ...moments.filter(({ pass }) => pass % every === 0 && pass < passes),
      { ...moments[passes]!, calls: calls.length },
    ],
    thinned: every > asked ? thinned : null,
  };
}

export function* announce({ parts, moments, thinned }: Film): Generator<RunEvent> {
  const passes = moments.map(({ pass }) => pass);
  for (const { name, type: elementType, shape } of parts.map(({ shown }) => shown))
    yield { type: 'animation', name, elementType, shape: [...shape], passes, thinned };
}

export async function* takeFrame(
  device: Device,
  { buffer, parts }: Film,
  { storage }: Moment,
): AsyncGenerator<RunEvent> {
  const bytes = buffer.blank();
  await device.read(storage, bytes);
  for (const { shown, from } of parts) {
    yield { type: 'frame', name: shown.name };
    yield* inChunks(shown.name, from(bytes));
  }
}
