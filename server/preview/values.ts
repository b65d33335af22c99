import { encode as encodePng } from 'fast-png';
import { encode as encodeJpeg } from 'jpeg-js';
import type { View } from '../../core/launch/display.ts';
import type { Launch } from '../../core/launch/schema.ts';
import type { PicturePreview, TablePreview, ValuesPreview } from '../../core/links/preview.ts';
import type { KeptResult } from '../../core/links/result.ts';
import { drawPicture } from '../../core/pictures/draw.ts';
import { indexIn, planeOf, stackOf, type Plane } from '../../core/pictures/layout.ts';
import {
  askedView,
  featuresPicture,
  fittingView,
  likeliestOutput,
} from '../../core/pictures/opening.ts';
import { sheetOf, type Sheet } from '../../core/pictures/sheets.ts';
import type { BufferContents } from '../../core/result.ts';
import { elementCount, viewAs, type Elements } from '../../core/scalar.ts';
import { formatSizes } from '../../core/wording.ts';

const CORNER = { rows: 40, columns: 12 };
const PICTURE_BYTES = 18_000;
const PICTURE_SIDE = 480;
/** Drawing holds up the server, and a plot has to go through every element. */
const MOST_PLOTTED = 2 ** 17;
const MOST_BUFFERS = 64;

function cornerOf(sheet: Sheet): TablePreview {
  const { title, rows, columns, widest } = sheet;
  const down = [...Array(Math.min(rows, CORNER.rows)).keys()];
  const across = [...Array(Math.min(columns, CORNER.columns)).keys()];
  return {
    ...{ title, rows, columns, widest },
    rowLabels: down.map((row) => sheet.rowLabel(row)),
    lastRowLabel: sheet.rowLabel(rows - 1),
    heads: across.map((at) => ({ label: sheet.columnLabel(at), buffer: sheet.bufferAt(at) })),
    cells: down.map((row) => across.map((column) => sheet.cell(row, column))),
  };
}

function addressOf(format: 'png' | 'jpeg', bytes: Uint8Array): string {
  return `data:image/${format};base64,${Buffer.from(bytes).toString('base64')}`;
}

/** Evenly spaced elements of the first slice, as far as the buffer goes. */
function sampleOf(values: Elements, plane: Plane, width: number, height: number): Float64Array {
  const { rows, columns, channels } = plane;
  const sample = new Float64Array(width * height * channels);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const row = Math.floor((Math.floor(pixel / width) * rows) / height);
    const at = indexIn(plane, row, Math.floor(((pixel % width) * columns) / width));
    if (at + channels > values.length) return sample.subarray(0, pixel * channels);
    for (let channel = 0; channel < channels; channel++)
      sample[pixel * channels + channel] = Number(values[at + channel]);
  }
  return sample;
}

/** A PNG where that fits, and else a JPEG, as large as fits. The work does not grow with the shape that is claimed. */
function pictureOf({ type, shape, bytes }: BufferContents, view: View): PicturePreview | undefined {
  const values = viewAs(type, bytes);
  const plane =
    view === 'heatmap' || view === 'image' ? planeOf(stackOf(shape, view), 0) : undefined;
  if (!plane && elementCount(shape) > MOST_PLOTTED) return undefined;
  const { columns, rows } = plane ?? { columns: PICTURE_SIDE, rows: 0.8 * PICTURE_SIDE };
  for (let scale = Math.min(1, PICTURE_SIDE / Math.max(columns, rows)); ;) {
    const [width, height] = [Math.ceil(columns * scale), Math.ceil(rows * scale)];
    const drawn = plane
      ? {
          shape: view === 'image' ? [height, width, plane.channels] : [height, width],
          values: sampleOf(values, plane, width, height),
        }
      : { shape, values };
    const pixels = drawPicture({ type, view, ...drawn }, width, height);
    const kind = !plane ? 'plot' : scale === 1 ? 'exact' : 'reduced';
    const png = encodePng(pixels);
    if (png.length <= PICTURE_BYTES) return { address: addressOf('png', png), kind };
    // A plot's background is transparent, which a JPEG's cannot be.
    const smaller = plane ? encodeJpeg(pixels, 65).data : png;
    if (smaller.length <= PICTURE_BYTES) return { address: addressOf('jpeg', smaller), kind };
    scale *= 0.9 * Math.sqrt(PICTURE_BYTES / smaller.length);
  }
}

/** What the workbench will open on, as the corner of its table or a small picture. */
export function previewValues(
  { buffers, expectations }: KeptResult,
  launch: Launch | undefined,
): ValuesPreview | undefined {
  if (buffers.length > MOST_BUFFERS) return undefined;
  const subjects = buffers
    .filter(({ base64 }) => base64 !== '')
    .map(({ base64, ...layout }) => ({
      // Copied, since a Buffer need not be aligned for its type.
      buffer: { ...layout, bytes: new Uint8Array(Buffer.from(base64, 'base64')) },
      report: expectations.find(({ buffer }) => buffer === layout.name),
    }));
  const names = subjects.map(({ buffer }) => buffer.name);
  const output = likeliestOutput(launch, names, expectations);
  const shown = subjects.find(({ buffer }) => buffer.name === output);
  if (!shown) return undefined;
  const { name, type, shape } = shown.buffer;
  const view = askedView(launch, name) ?? fittingView(launch, shown.buffer);
  const about = {
    ...{ names, name, layout: `${type}, ${formatSizes(shape)}` },
    leads: featuresPicture(launch) || (!!launch?.sliders && view !== 'table'),
  };
  if (view === 'table') return { ...about, table: cornerOf(sheetOf(shown, subjects)) };
  const picture = pictureOf(shown.buffer, view);
  return picture && { ...about, picture };
}
