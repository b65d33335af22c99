import { once } from 'node:events';
import { createServer, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { largestMessage, largestWithoutData } from '../../core/protocol.ts';
import { checkAddressing, Refusal } from './access.ts';
import { createApp } from './app.ts';
import type { Service } from './service.ts';
import { Session } from './session.ts';

const MOST_SOCKETS = 2000;

export interface Listening {
  port: number;
  close(): Promise<void>;
}

export async function listen(service: Service, port: number): Promise<Listening> {
  const server = createServer(createApp(service));
  // A message a little over the limit is read, so that it can be answered and the socket kept.
  const maxPayload = largestMessage(service.host.limits) + largestWithoutData(service.host.limits);
  const sockets = new WebSocketServer({ noServer: true, maxPayload });

  server.on('upgrade', (request, stream, head) => {
    try {
      checkAddressing(request, service.access);
      if (request.url?.split('?')[0] !== '/ws') {
        throw new Refusal(404, 'not-found', 'The socket is at /ws.');
      }
      if (sockets.clients.size >= MOST_SOCKETS) {
        throw new Refusal(429, 'busy', 'The server has too many connections.');
      }
      sockets.handleUpgrade(request, stream, head, (ws) => new Session(ws, request, service));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refuseUpgrade(stream, error);
    }
  });

  await once(server.listen(port, service.access.host), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close');
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await closed;
    },
  };
}

function refuseUpgrade(stream: Duplex, { status, code, message }: Refusal): void {
  const body = JSON.stringify({ error: { code, message } });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    'Connection: close',
    'Content-Type: application/json',
    `Content-Length: ${Buffer.byteLength(body)}`,
  ];
  stream
    .on('error', () => undefined)
    .end(`${head.join('\r\n')}\r\n\r\n${body}`, () => stream.destroy());
}
