import { readSync, writeSync } from 'node:fs';
import { decodeFrame } from '../../core/frame.ts';
import type { CudaOutput, CudaRequest } from '../compilers/cuda-request.ts';
import { CHANNEL, withLength, type RunnerReply, type RunnerRequest } from './messages.ts';

/**
 * The runner's end of its channels. It blocks, since drivers block too: an event is on its way
 * before the next call can hang or crash, and a slow reader holds the runner back.
 */

export function send(reply: RunnerReply): void {
  let message: Buffer;
  if (reply.type === 'event' && reply.event.type === 'chunk') {
    const { bytes, ...event } = reply.event;
    message = withLength({ ...reply, event }, bytes);
  } else message = withLength(reply);
  for (let sent = 0; sent < message.length;) sent += writeSync(CHANNEL.replies, message, sent);
}

function readExactly(length: number): Buffer {
  const bytes = Buffer.alloc(length);
  for (let filled = 0; filled < length;) {
    const count = readSync(CHANNEL.requests, bytes, filled, length - filled, null);
    if (count === 0) process.exit(0);
    filled += count;
  }
  return bytes;
}

export function receive<Type extends RunnerRequest['type']>(
  type: Type,
): Extract<RunnerRequest, { type: Type }> & { payload: Uint8Array } {
  const { header, payload } = decodeFrame(readExactly(readExactly(4).readUInt32LE()));
  const request = header as Extract<RunnerRequest, { type: Type }>;
  if (request.type !== type) throw new Error(`expected ${type}, but got ${request.type}`);
  return { ...request, payload };
}

export function compileOnServer(requests: CudaRequest[]): CudaOutput[] {
  send({ type: 'compile', requests });
  return requests.map(() => {
    const { output, payload } = receive('compiled');
    return { ...output, code: payload };
  });
}
