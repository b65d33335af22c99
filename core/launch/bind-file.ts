import { own } from '../validation.ts';
import { FILE_OPTIONS, type BufferSpec, type Launch, type Quantity } from './schema.ts';

/** What the form does to a launch when a buffer gets or loses a file. */

/** Where plain constants size the buffer they come to measure the file, so the grid and other buffers follow it. */
export function bindFile(launch: Launch, buffer: string, file: string, isImage: boolean): Launch {
  const next = structuredClone(launch);
  const spec = next.buffers![buffer]!;
  const hadFile = spec.file !== undefined;
  spec.file = file;
  if (hadFile) return next;
  delete spec.fill;
  for (const field of Object.values(spec.fields ?? {})) delete field.fill;

  const { shape = [], type } = spec;
  const tableOf = (size: Quantity): Record<string, Quantity> | undefined =>
    [next.constants, next.defines].find((table) => own(table, String(size)) !== undefined);
  const isFree = (size: Quantity): boolean => typeof tableOf(size)?.[size] === 'number';
  // A flat image is often sized as "width * height".
  const product = /^(\w+) ?\* ?(\w+)(?: ?\* ?[34])?$/.exec(
    shape.length === 1 ? String(shape[0]) : '',
  );
  const factors = product?.slice(1).sort((a, b) => Number(isWidth(a)) - Number(isWidth(b)));
  const sizes = factors ?? shape;
  if (!sizes.some((size) => tableOf(size)) || (sizes.length > 2 && !isImage)) {
    delete spec.shape;
    return next;
  }
  const whole = isImage && type !== 'u8' ? `rows(${buffer}) * cols(${buffer})` : `len(${buffer})`;
  const measures = sizes.length === 1 ? [whole] : [`rows(${buffer})`, `cols(${buffer})`];
  measures.forEach((measure, axis) => {
    const size = sizes[axis]!;
    if (!isFree(size)) return;
    tableOf(size)![size] = measure;
    if (next.sliders) next.sliders = without(next.sliders, [String(size)]);
  });
  return next;
}

function isWidth(name: string): boolean {
  return /^(?:w|nx|.*(?:width|cols|columns))$/i.test(name);
}

function without<T extends object>(table: T, keys: readonly string[]): T {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !keys.includes(key))) as T;
}

export interface Measures {
  /** The buffer's. */
  shape: readonly number[];
  /** Those that measure a file. */
  constants: Record<string, number>;
}

const USUAL_SIDE = 64;

/** Constants that measured the file keep their values, so the launch still runs. */
export function unbindFile(launch: Launch, buffer: string, last: Measures | undefined): Launch {
  const next = structuredClone(launch);
  const spec: BufferSpec = without(next.buffers![buffer]!, ['file', ...FILE_OPTIONS]);
  const measuresIt = (source: Quantity): boolean =>
    new RegExp(`\\b(?:len|rows|cols)\\(\\s*${buffer}\\s*\\)`).test(String(source));
  if (!spec.shape || spec.shape.some(measuresIt)) {
    spec.shape = last ? [...last.shape] : [USUAL_SIDE];
  }
  for (const table of [next.constants ?? {}, next.defines ?? {}]) {
    for (const [name, source] of Object.entries(table))
      if (measuresIt(source)) table[name] = own(last?.constants, name) ?? USUAL_SIDE;
  }
  next.buffers![buffer] = spec;
  return next;
}
