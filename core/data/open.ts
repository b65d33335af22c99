import type { PlaygroundFile } from '../playground.ts';
import { decodeText, normalizeText } from '../source/decode.ts';
import { extensionOf } from '../source/language.ts';
import { own } from '../validation.ts';
import { bytesOf, RAW_EXTENSION } from './files.ts';
import { openJpeg } from './jpeg.ts';
import { openJson } from './json.ts';
import { openNpy } from './npy.ts';
import type { Picture } from './picture.ts';
import { openPng } from './png.ts';
import { Table, type TableOptions } from './table.ts';
import { DataError, type Dataset } from './values.ts';

/** Chooses a file's reader: by how the file starts, and then by its extension. */

export type Contents =
  | { kind: 'numbers'; dataset: Dataset }
  | { kind: 'picture'; picture: Picture }
  | { kind: 'raw'; bytes: Uint8Array; isGuess: boolean };

export interface ReadOptions extends TableOptions {
  /** Take the bytes as they are, whatever the file is called. */
  raw?: boolean;
}

const TABLE = /^\.(?:csv|tsv|tab|txt)$/;
const PROMISED: Record<string, string> = {
  '.npy': 'a NumPy file',
  '.png': 'a PNG',
  '.jpg': 'a JPEG',
  '.jpeg': 'a JPEG',
};
const OTHER_FORMATS: [start: string, extensions: RegExp, advice: string][] = [
  ['', /^\.npz$/, 'an archive of NumPy arrays. Save one of them with np.save'],
  ['', /^\.(?:xls[xmb]?|ods|numbers)$/, 'a workbook. Save its sheet as CSV'],
  ['PK\x03\x04', /^\.zip$/, 'a zip archive or a workbook. Unpack it, or save its sheet as CSV'],
  ['\x1f\x8b\x08', /^\.(?:gz|bz2|xz|zst)$/, 'compressed. Unpack it first'],
  [
    'GIF8',
    /^\.(?:gif|bmp|tiff?|webp|heic|avif|svg|p[bgp]m)$/,
    'an image of a kind that cannot be read. Save it as a PNG',
  ],
  [
    '\x89HDF',
    /^\.(?:h5|hdf5|mat|parquet|feather|pkl|pt|rds|rdata)$/,
    'in a format that cannot be read. Save it as .npy or CSV',
  ],
  ['version https://git-lfs', /^\.lfs$/, 'a Git LFS pointer. Fetch the file with git lfs pull'],
];

export function openData(file: PlaygroundFile, options: ReadOptions): Contents {
  const extension = extensionOf(file.name);
  if (options.raw ?? RAW_EXTENSION.test(extension)) {
    return { kind: 'raw', bytes: bytesOf(file), isGuess: false };
  }
  const bytes = file.text === undefined ? bytesOf(file) : undefined;
  const start = file.text?.slice(0, 32) ?? String.fromCharCode(...bytes!.subarray(0, 32));
  if (start === '') throw new DataError('it is empty.');
  if (bytes) {
    if (start.startsWith('\x93NUMPY')) return { kind: 'numbers', dataset: openNpy(bytes) };
    if (start.startsWith('\x89PNG')) return { kind: 'picture', picture: openPng(bytes) };
    if (start.startsWith('\xff\xd8\xff')) return { kind: 'picture', picture: openJpeg(bytes) };
  }
  const other = OTHER_FORMATS.find(
    ([magic, extensions]) => extensions.test(extension) || (magic && start.startsWith(magic)),
  );
  if (other) throw new DataError(`it is ${other[2]}.`);
  const promised = own(PROMISED, extension);
  if (promised) {
    const advice = bytes ? 'Save it again in that format.' : 'Send it as base64, not as text.';
    throw new DataError(`it does not start as ${promised} does. ${advice}`);
  }

  // DOS programs end a text with Ctrl+Z.
  const whole = bytes ? decodeText(bytes) : normalizeText(file.text!);
  const text = whole.endsWith('\x1a') ? whole.slice(0, -1) : whole;
  if (/[^\P{Cc}\t\n\f\x7f-\x9f]/u.test(text)) {
    if (TABLE.test(extension) || extension === '.json') {
      throw new DataError('it is not text. To take its bytes as they are, add "raw": true.');
    }
    return { kind: 'raw', bytes: bytes ?? bytesOf(file), isGuess: true };
  }
  const isJson = extension === '.json' || (!TABLE.test(extension) && /^\s*[[{]/.test(text));
  return { kind: 'numbers', dataset: isJson ? openJson(text) : new Table(text, options) };
}
