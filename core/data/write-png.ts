import { encode } from 'fast-png';
import type { BufferContents } from '../result.ts';
import { elementCount, formatScalar, isFloat, viewAs, type Elements } from '../scalar.ts';

/** A buffer as a picture, by the reverse of the rules that read one. docs/data.md has both. */

/** The values that become black and white. */
interface Levels {
  black: number;
  white: number;
  note?: string;
}

/** A filter's weights seldom add up to exactly 1, and that must not change a picture's levels. */
const ROUNDING = 1e-3;

/** Why a buffer cannot be a PNG, or undefined if it can. */
export function pngProblem({ name, type, shape, bytes }: BufferContents): string | undefined {
  if (shape.length !== 2 && !(shape.length === 3 && shape[2]! <= 4)) {
    return `${name} has the shape [${shape.join(', ')}]. A picture's is [height, width], or [height, width, channels] with up to 4 channels.`;
  }
  const isWhole = viewAs(type, bytes).length === elementCount(shape);
  return isWhole ? undefined : `Only the start of ${name} is here.`;
}

/** What `asPng` does to values that a picture cannot hold as they are. */
export function pngNote(buffer: BufferContents): string | undefined {
  return isPacked(buffer) ? undefined : levelsOf(buffer).note;
}

/** Throws with `pngProblem`'s words where there is one. */
export function* asPng(buffer: BufferContents): Generator<Uint8Array> {
  const problem = pngProblem(buffer);
  if (problem) throw new Error(problem);
  const { type, shape, bytes } = buffer;
  const [height, width, channels = 1] = shape as [number, number, number?];
  if (isPacked(buffer)) return void (yield encode({ width, height, channels: 4, data: bytes }));
  const elements = viewAs(type, bytes);
  if (type === 'u16') {
    return void (yield encode({
      width,
      height,
      channels,
      depth: 16,
      data: elements as Uint16Array,
    }));
  }
  const { black, white } = levelsOf(buffer);
  const data = new Uint8ClampedArray(elements.length);
  for (let index = 0; index < data.length; index++) {
    data[index] = ((Number(elements[index]) - black) / (white - black)) * 255;
  }
  yield encode({ width, height, channels, data });
}

/** Counts are small, and pixels that can be seen have some alpha in their top byte. */
function isPacked({ type, shape, bytes }: BufferContents): boolean {
  if (type !== 'u32' || shape.length !== 2) return false;
  return (viewAs(type, bytes) as Uint32Array).some((value) => value > 0xff_ffff);
}

function levelsOf({ name, type, shape, bytes }: BufferContents): Levels {
  const white = isFloat(type) ? 1 : type === 'u16' ? 65_535 : 255;
  const [least, most] = finiteRange(viewAs(type, bytes));
  if (least >= -ROUNDING && most <= white + ROUNDING) return { black: 0, white };
  const span = `${name} runs from ${formatScalar(type, least)} to ${formatScalar(type, most)}`;
  if ((shape[2] ?? 1) === 1 && most > least) {
    return { black: least, white: most, note: `${span}, which became black to white.` };
  }
  return { black: 0, white, note: `${span}; what is outside 0 to ${white} was clipped.` };
}

function finiteRange(elements: Elements): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < elements.length; index++) {
    const value = Number(elements[index]);
    if (!Number.isFinite(value)) continue;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return [least, most];
}
