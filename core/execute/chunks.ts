import type { RunEvent } from '../events.ts';

const CHUNK_BYTES = 1 << 20;

/** Each chunk is a copy, which a worker can hand over to the page. */
export function* inChunks(name: string, bytes: Uint8Array): Generator<RunEvent> {
  for (let offset = 0; offset < bytes.length; offset += CHUNK_BYTES)
    yield { type: 'chunk', name, offset, bytes: bytes.slice(offset, offset + CHUNK_BYTES) };
}
