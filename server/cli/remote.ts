import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import { failure } from '../../core/diagnostics.ts';
import type { RunEvent } from '../../core/events.ts';
import type { RunRequest } from '../../core/playground.ts';
import {
  decodeServerMessage,
  HEARTBEAT_MS,
  PROTOCOL_VERSION,
  type ClientMessage,
} from '../../core/protocol.ts';
import { messageOf } from '../../core/wording.ts';
import { UsageError } from './options.ts';

/** `address` may end in `#token=…`. */
export function serverAt(
  address: string,
  givenToken: string | undefined,
): { base: URL; token: string | undefined } {
  if (!/^(?:http|ws)s?:\/\//.test(address) || !URL.canParse(address)) {
    throw new UsageError(
      `--server takes an address such as http://127.0.0.1:3232, not ${address}.`,
    );
  }
  const base = new URL(address);
  const token = givenToken ?? new URLSearchParams(base.hash.slice(1)).get('token') ?? undefined;
  return { base, token };
}

/** Runs on another server, over the socket that its page uses. */
export async function runRemotely(
  address: string,
  givenToken: string | undefined,
  request: RunRequest,
  sink: (event: RunEvent) => void,
): Promise<void> {
  const { base, token } = serverAt(address, givenToken);
  const socket = new WebSocket(new URL('/ws', base), { handshakeTimeout: HEARTBEAT_MS });
  const send = (message: ClientMessage): void => socket.send(JSON.stringify(message));
  const silence = setTimeout(() => socket.terminate(), 3 * HEARTBEAT_MS);
  try {
    await once(socket, 'open');
    send({ type: 'hello', version: PROTOCOL_VERSION, token });
    for await (const received of on(socket, 'message', { close: ['close'] })) {
      silence.refresh();
      const [data, isBinary] = received as [Buffer, boolean];
      const message = decodeServerMessage(isBinary ? data : data.toString());
      if (message.type === 'error') throw new Error(message.message);
      if (message.type === 'welcome') send({ type: 'run', id: 1, request });
      if (message.type !== 'event') continue;
      sink(message.event);
      if (message.event.type === 'done') return;
    }
    throw new Error('It closed the connection before the run ended.');
  } catch (error) {
    throw failure('host-error', 'server', `Cannot run on ${base.origin}: ${messageOf(error)}`);
  } finally {
    clearTimeout(silence);
    socket.on('error', () => undefined).terminate();
  }
}
