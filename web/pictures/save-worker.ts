import type { Structs } from '../../core/data/structs.ts';
import { asCsv, asNpy, asPng, pngNote, structsAsCsv, structsAsNpy } from '../../core/export.ts';
import type { BufferContents } from '../../core/result.ts';
import { messageOf } from '../../core/wording.ts';

const WRITERS = { csv: asCsv, npy: asNpy, png: asPng };

export type Format = keyof typeof WRITERS;
export interface SaveRequest {
  buffer: BufferContents | Structs;
  format: Format;
}
export interface SaveReply {
  file?: Blob;
  /** Why there is no file, or what was done to the values in it. */
  note?: string | undefined;
}

function write({ buffer, format }: SaveRequest): SaveReply {
  try {
    if ('fields' in buffer) {
      const parts = format === 'csv' ? structsAsCsv(buffer) : structsAsNpy(buffer);
      return { file: new Blob([...parts] as BlobPart[]) };
    }
    const file = new Blob([...WRITERS[format](buffer)] as BlobPart[]);
    return { file, note: format === 'png' ? pngNote(buffer) : undefined };
  } catch (error) {
    return { note: messageOf(error) };
  }
}

onmessage = ({ data }: MessageEvent<SaveRequest>) => postMessage(write(data));
