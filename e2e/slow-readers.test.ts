import { once } from 'node:events';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { Outbox } from '../server/fleet/outbox.ts';
import { withLength } from '../server/runner/messages.ts';
import { eachLimit, MiB, x } from './testing/limits.ts';
import { useService } from './testing/service.ts';
import { Client } from './testing/socket.ts';

/** The sockets are real, but the kernel's buffers would blur how much is unsent, so that figure is set. */

const unsent = (bytes) =>
  vi.spyOn(WebSocket.prototype, 'bufferedAmount', 'get').mockReturnValue(bytes);
afterEach(() => void vi.restoreAllMocks());

const output = (text) => ({ type: 'output', stream: 'stdout', text });

let isHeldBack;
const fleet = async (local) =>
  Object.assign(Object.create(local), {
    async dispatch(_job, _request, { sink }) {
      isHeldBack = sink(output('a')) !== undefined;
      return 'ok';
    },
  });
const served = useService({ fleet });

async function requireAnswer(socket, bytes) {
  onTestFinished(() => socket.terminate());
  unsent(bytes);
  socket.send('not JSON');
  const dropped = once(socket, 'close').then(() => Promise.reject(new Error('dropped')));
  await Promise.race([once(socket, 'message'), dropped]);
  vi.restoreAllMocks();
}

async function onRunSocket(bytes) {
  await requireAnswer((await Client.greeted(served.url)).socket, bytes);
}

async function onWorkshopSocket(bytes) {
  const { teacher } = await served.openRoom();
  await requireAnswer((await teacher.listen()).socket, bytes);
}

eachLimit([
  ['bytes unsent to a reader of runs', 64 * MiB, onRunSocket, 'dropped'],
  ['bytes unsent to a reader of a workshop', 8 * MiB, onWorkshopSocket, 'dropped'],
]);

test.each([
  [2 * MiB - 1, false],
  [2 * MiB, true],
])('with %d bytes unsent, a run waits for its reader: %s', async (bytes, waits) => {
  const client = await Client.greeted(served.url);
  onTestFinished(() => client.close());
  unsent(bytes);
  await client
    .start({ files: [{ name: 'a.cl', text: '' }] })
    .until(({ type }) => type === 'output');
  expect(isHeldBack).toBe(waits);
});

test.each([
  [4 * MiB - 1, false],
  [4 * MiB, true],
])("with %d bytes unsent, a worker's run waits for its server: %s", (bytes, waits) => {
  const frameBytes = withLength({ type: 'event', event: output('') }).length;
  const waiting = new Outbox({}, 'reports', 'attempt').addEvent(output(x(bytes - frameBytes)));
  expect(waiting !== undefined).toBe(waits);
});
