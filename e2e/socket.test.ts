import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { listen } from '../server/http/server.ts';
import { Host } from '../server/jobs/host.ts';
import { source } from './testing/host.ts';
import { Client } from './testing/socket.ts';

const launch = (shape = [1]) => ({
  buffers: { out: { type: 'i32', shape } },
  steps: [{ kernel: 'k', groups: [1], threads: [1] }],
});
// The socket is the same for every device, and the simulator's runner is the quickest to start.
const onSimulator = (text, wanted = launch()) => source('k.cu', text, wanted, { device: 'sim' });
const QUICK = onSimulator('__global__ void k(int *out) { out[0] = 7; }');
const ENDLESS = onSimulator('__global__ void k(int *out) { for (;;) atomicAdd(out, 1); }');
const isRunning = (event) => event.type === 'phase' && event.phase === 'run';

let host, server, url;
const clients = [];
const service = (heartbeatMs) => ({
  host,
  access: { host: '127.0.0.1', allowedHosts: [], token: undefined },
  links: 'none',
  log: pino({ enabled: false }),
  version: 'test',
  heartbeatMs,
});

async function connect(to = url, options?) {
  clients.push(await Client.greeted(to, options));
  return clients.at(-1);
}

beforeAll(async () => {
  host = await Host.open({
    limits: DEFAULT_LIMITS,
    spares: 1,
    queue: { waiting: 2, waitingPerAddress: 2 },
  });
  server = await listen(service(60_000), 0);
  url = `ws://127.0.0.1:${server.port}`;
});
afterEach(() => clients.splice(0).forEach((client) => client.close()));
afterAll(() => Promise.all([server.close(), host.close()]));

test('a run streams its events in order, with buffers as binary frames', async () => {
  const client = await connect();
  let binaryFrames = 0;
  client.socket.on('message', (_, isBinary) => (binaryFrames += Number(isBinary)));
  const run = client.start({ ...QUICK, launch: launch([600_000]) });
  expect((await run.result).buffers.out.values.slice(0, 2)).toEqual([7, 0]);
  expect(
    run.events.map(({ type }) => type).filter((type) => type !== 'phase' && type !== 'timing'),
  ).toEqual([...['started', 'compiled', 'step', 'buffer', 'chunk', 'chunk', 'chunk', 'done']]);
  expect(binaryFrames).toBe(3);
});

test('output arrives while the run goes on, and Stop keeps it', async () => {
  const client = await connect();
  const text = `kernel void hello() { printf("hello\\n"); }
    kernel void k(global int *out) { for (;;) atomic_inc(out); }`;
  const steps = [{ kernel: 'hello', global: [1] }, ...launch().steps];
  const run = client.start(source('k.cl', text, { ...launch(), steps }));
  await run.until((event) => event.type === 'output');
  client.send({ type: 'stop', id: run.id });
  expect(await run.result).toMatchObject({ outcome: 'cancelled', stdout: 'hello\n' });
  expect((await client.run(QUICK)).outcome).toBe('ok');
});

test('runs wait their turn, a full queue refuses, and a closed tab frees its place', async () => {
  const [hog, other] = [await connect(), await connect()];
  await Promise.all([hog.start(ENDLESS), hog.start(ENDLESS)].map((run) => run.until(isRunning)));
  const hogsThird = hog.start(ENDLESS);
  await hogsThird.until((event) => event.position === 1);
  const waiting = other.start(QUICK);
  await waiting.until((event) => event.position === 1);
  await hogsThird.until((event) => event.position === 2);

  const { id } = other.start(QUICK);
  expect(await other.message((message) => message.id === id)).toMatchObject({
    type: 'error',
    code: 'busy',
  });
  const overHttp = await fetch(`${url.replace('ws', 'http')}/api/run`, {
    method: 'POST',
    body: JSON.stringify(QUICK),
  });
  expect(overHttp.status).toBe(429);

  hog.close();
  expect((await waiting.result).outcome).toBe('ok');
});

test('a reader that stalls holds its run back, and gets all of it in the end', async () => {
  const chunkCount = (events) => events.filter(({ type }) => type === 'chunk').length;
  const sent = [];
  const runOnHost = host.run.bind(host);
  const spy = vi.spyOn(host, 'run').mockImplementation((request, context) => {
    const sink = (event) => (sent.push(event), context.sink(event));
    return runOnHost(request, { ...context, sink });
  });
  onTestFinished(() => spy.mockRestore());

  const client = await connect();
  client.socket.pause();
  const run = client.start({ ...QUICK, launch: launch([64 * 2 ** 18]) });
  await expect.poll(() => chunkCount(sent)).toBeGreaterThan(0);
  // Time for a server that does not hold back to show it. A slow machine only sends less.
  await sleep(1500);
  expect(chunkCount(sent)).toBeLessThan(32);
  client.socket.resume();
  expect(await run.until(({ type }) => type === 'done')).toMatchObject({
    event: { outcome: 'ok' },
  });
  expect(chunkCount(run.events)).toBe(64);
});

test.each([
  ['text that is not JSON', 'run!', 'invalid-message', /not JSON/],
  ['a binary frame', Buffer.from('{}'), 'invalid-message', /binary/],
  ['an unknown type', '{"type":"dance"}', 'invalid-message', /^type/],
  [
    'a run with no files',
    '{"type":"run","id":9,"request":{}}',
    'invalid-message',
    /^request\.files/,
  ],
  ['an oversized message', 'x'.repeat(17 << 20), 'too-large', /16 MiB/],
])('%s gets an error, and the socket lives on', async (_, data, code, message) => {
  const client = await connect();
  client.socket.send(data);
  expect(await client.message(({ type }) => type === 'error')).toMatchObject({
    code,
    message: expect.stringMatching(message),
  });
  expect((await client.run({ files: [{ name: 'a.txt', text: '' }] })).outcome).toBe('unsupported');
});

test.each([
  [{ type: 'hello', version: 99 }, 'version'],
  [{ type: 'run', id: 1, request: QUICK }, 'no-hello'],
])('a wrong opening is refused (%#)', async (opening, code) => {
  const client = new Client(url);
  clients.push(client);
  await once(client.socket, 'open');
  client.send(opening);
  expect(await client.message(() => true)).toMatchObject({ type: 'error', code });
});

test('another page cannot connect', async () => {
  await expect(connect(url, { origin: 'https://example.com' })).rejects.toThrow('403');
});

test('heartbeats go out, and a client that does not answer is dropped', async () => {
  const brisk = await listen(service(500), 0);
  onTestFinished(() => brisk.close());
  const client = await connect(`ws://127.0.0.1:${brisk.port}`, { autoPong: false });
  await once(client.socket, 'close');
  expect(client.messages.at(-1)).toEqual({ type: 'heartbeat' });
});
