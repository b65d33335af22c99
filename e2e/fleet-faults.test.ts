import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kvm } from '@nats-io/kv';
import { Objm } from '@nats-io/obj';
import { pino } from 'pino';
import { describe, test } from 'vitest';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { costSoFar } from '../core/operator.ts';
import { RunRecord } from '../core/result.ts';
import { SIMULATOR } from '../ptx/machine/card.ts';
import { Connection } from '../server/fleet/connection.ts';
import { describeMembers, Member } from '../server/fleet/member.ts';
import {
  deliveriesFor,
  noticesFor,
  requestBucketOf,
  WORKER_BUCKET,
} from '../server/fleet/subjects.ts';
import { fleetHost, joinWorker, pretendedHost } from './testing/fleet.ts';
import { source } from './testing/host.ts';
import { startNats } from './testing/nats.ts';

/** Real NATS, server and workers. Only the cards are pretended, so that a test decides when a run ends. */

const KERNEL = source('k.cu', '__global__ void k() {}');
const print = ({ sink }, text) => sink({ type: 'output', stream: 'stdout', text });
const untilStopped = ({ signal }) => once(signal, 'abort');

function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

async function openFleet({ expect, onTestFinished }, options?) {
  const nats = await startNats();
  const host = await fleetHost(nats.url, options);
  const workers = [];
  onTestFinished(async () => {
    await Promise.all([host.close(), ...workers.map(({ die }) => die())]);
    await nats.close();
  });
  const listed = async () => (await host.load()).fleet.workers;
  return {
    nats,
    host,
    listed,
    ids: async () => (await host.describe()).devices.map(({ id }) => id),
    async join(cards, work, settings?) {
      const run = (request, context) => work(context, joined, request);
      const joined = await joinWorker(nats.url, pretendedHost(cards, run), settings);
      workers.push(joined);
      await expect
        .poll(async () => (await listed()).map(({ id }) => id))
        .toContain(joined.worker.id);
      return joined;
    },
    async connect() {
      const connection = await Connection.open(
        { url: new URL(nats.url) },
        pino({ level: 'silent' }),
      );
      onTestFinished(() => connection.close());
      return connection;
    },
    start(request = {}, context = {}) {
      const [record, stop] = [new RunRecord(), new AbortController()];
      const requester = { address: 'a', session: 'a' };
      const sink = (event) => record.add(event);
      const done = host.run(
        { ...KERNEL, ...request },
        { requester, sink, signal: stop.signal, ...context },
      );
      return { record, stop: () => stop.abort(), done: done.then(() => record) };
    },
  };
}

// They spend their time waiting.
describe.concurrent('a fleet', () => {
  const poll = { timeout: 30_000 };

  test('has a slot for each card, pools cards of one model, and follows its workers', async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    expect((await fleet.start().done).diagnostics).toMatchObject([{ code: 'no-worker' }]);

    const { open, opened } = gate();
    const taken = [];
    const work =
      (name) =>
      (_context, _worker, { device }) => (taken.push(`${name} ${device}`), opened);
    await fleet.join(['NVIDIA L4', 'NVIDIA L4'], work('pair'));
    const { worker } = await fleet.join(['Tesla T4', 'NVIDIA L4'], work('mixed'));
    expect(await fleet.ids()).toEqual(['cuda:nvidia-l4', 'cuda:tesla-t4', 'sim']);

    const runs = [1, 2, 3, 4].map(() => fleet.start({ device: 'cuda:nvidia-l4' }));
    await expect
      .poll(() => taken.toSorted())
      .toEqual(['mixed cuda:1', 'pair cuda:0', 'pair cuda:1']);
    expect(runs[3].record.queuePosition).toBe(1);
    // Those who wait for an L4 hold up neither another card nor the compilers.
    runs.push(
      fleet.start({ device: 'cuda' }),
      ...[1, 2].map(() => fleet.start({ compileOnly: true })),
    );
    await expect.poll(() => taken.length).toBe(6);
    expect(
      taken
        .slice(3)
        .map((each) => each.split(' ')[0])
        .toSorted(),
    ).toEqual(['mixed', 'mixed', 'pair']);
    open();
    await Promise.all(runs.map(({ done }) => done));
    expect(runs[4].record.device).toMatchObject({ id: 'cuda:tesla-t4', name: 'Tesla T4' });

    await Promise.all([once(fleet.host.events, 'devices'), worker.leave()]);
    const { outcome, diagnostics } = await fleet.start({ device: 'cuda:tesla-t4' }).done;
    expect(outcome).toBe('unsupported');
    expect(diagnostics[0].message).toMatch(/cuda:nvidia-l4.*simulator/);
  });

  test("runs a dead worker's job again, says so, and voids the first try", async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    const doomed = await fleet.join(
      ['L4'],
      (context) => (print(context, 'first'), untilStopped(context)),
    );
    const { record, done } = fleet.start();
    await expect.poll(() => record.stdout).toBe('first');
    await fleet.join(['L4'], async (context) => print(context, 'second'));
    await doomed.die();
    expect(await done).toMatchObject({
      outcome: 'ok',
      stdout: 'second',
      diagnostics: [{ severity: 'note', code: 'worker-lost' }],
    });
    expect((await fleet.listed()).map(({ state }) => state)).toEqual(['lost', 'ready']);
  });

  test('tries a job that kills workers twice, and no more', async (t) => {
    const fleet = await openFleet(t);
    let tries = 0;
    const fatal = (_context, { die }) => (tries++, die());
    for (let count = 0; count < 3; count++) await fleet.join(['L4'], fatal);
    const { outcome, diagnostics } = await fleet.start().done;
    t.expect([outcome, diagnostics.at(-1).code, tries]).toEqual(['host-error', 'worker-lost', 2]);
  });

  test('does not count a try on a worker that was dead already', async (t) => {
    const fleet = await openFleet(t);
    const dead = [await fleet.join(['L4'], untilStopped), await fleet.join(['L4'], untilStopped)];
    await fleet.join(['L4'], async () => undefined);
    await Promise.all(dead.map(({ die }) => die()));
    t.expect(await fleet.start().done).toMatchObject({ outcome: 'ok', diagnostics: [] });
  });

  test("never moves a card's job to the simulator, but waits a little for a card", async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    await fleet.join([], async (context) => print(context, 'simulated'));
    const { worker } = await fleet.join(['L4'], untilStopped);
    const { record, done } = fleet.start();
    await expect.poll(() => record.device?.id).toBe('cuda:l4');
    await worker.leave();
    await expect.poll(() => record.diagnostics.at(-1)?.code).toBe('no-worker');
    expect(await done).toMatchObject({ outcome: 'unsupported', stdout: '' });
    expect(record.diagnostics.at(-1).message).toContain('--device sim');
  });

  test('lets a draining worker finish, and sends it nothing more', async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    const { open, opened } = gate();
    const { worker } = await fleet.join(['L4', 'L4'], (context) =>
      opened.then(() => print(context, 'old')),
    );
    const first = fleet.start();
    await expect.poll(() => first.record.device).not.toBeNull();
    const drained = worker.drain().then(() => worker.leave());
    // This one is sent before the server has heard.
    const second = fleet.start();
    await fleet.join(['L4'], async (context) => print(context, 'new'));
    expect((await second.done).stdout).toBe('new');
    open();
    await drained;
    expect(await first.done).toMatchObject({ outcome: 'ok', stdout: 'old', diagnostics: [] });
  });

  test('keeps runs, their output and Stop through a long restart of NATS', async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    const { open, opened } = gate();
    let [starts, stops] = [0, 0];
    const { die } = await fleet.join(
      ['L4', 'L4', 'L4'],
      async (context, _worker, { title, notes = '' }) => {
        starts++;
        if (title === 'endless') return untilStopped(context).then(() => stops++);
        print(context, 'before ');
        await opened;
        print(context, `during ${notes.length}`);
      },
    );
    const [running, endless] = [fleet.start(), fleet.start({ title: 'endless' })];
    await expect.poll(() => [running.record.stdout, starts]).toEqual(['before ', 2]);
    await fleet.nats.stop();
    open();
    endless.stop();
    const late = fleet.start({ notes: 'x'.repeat(3_000_000) });
    expect((await endless.done).outcome).toBe('cancelled');
    // Longer than a worker may be silent.
    await sleep(3500);
    await fleet.nats.start();
    expect(await running.done).toMatchObject({ stdout: 'before during 0', diagnostics: [] });
    expect(await late.done).toMatchObject({ stdout: 'before during 3000000', diagnostics: [] });
    await expect.poll(() => [starts, stops], poll).toEqual([3, 1]);
    await die();
    await expect.poll(fleet.listed, poll).toMatchObject([{ state: 'lost' }]);
  });

  test("stops a closing server's runs, and serves the next server", async (t) => {
    const { expect } = t;
    const fleet = await openFleet(t);
    const { open, opened } = gate();
    await fleet.join(['L4'], (context, _worker, { title }) =>
      title ? untilStopped(context).then(open) : opened,
    );
    const { record } = fleet.start({ title: 'endless' });
    await expect.poll(() => record.device).not.toBeNull();
    await fleet.host.close();
    await opened;
    const next = await fleetHost(fleet.nats.url);
    t.onTestFinished(() => next.close());
    await expect.poll(async () => (await next.record(KERNEL)).outcome).toBe('ok');
  });

  test('refuses a worker of another version, and both sides say why', async (t) => {
    const fleet = await openFleet(t);
    const { worker } = await fleet.join(['L4'], untilStopped, { version: '99.0.0' });
    const { message } = await worker.refused;
    t.expect(message).toMatch(/worker is Lanewise 99\.0\.0, and the server is \d/);
    t.expect(await fleet.listed()).toMatchObject([{ state: 'refused', note: message }]);
    t.expect(await fleet.ids()).toEqual([]);
  });

  test('has workers ignore stored bytes that a consumer pushes to their subjects', async (t) => {
    const fleet = await openFleet(t);
    const warnings = [];
    const log = pino({ level: 'warn' }, { write: (line) => void warnings.push(line) });
    const { worker } = await fleet.join(['L4'], untilStopped, { log });
    const other = await fleet.connect();
    const refusal = (message) => JSON.stringify({ type: 'refused', message });

    // A worker may make consumers on its own bucket, and NATS lets it name any place to deliver to.
    const bucket = requestBucketOf('other');
    const store = await new Objm(other.js).create(bucket);
    await store.putBlob({ name: 'request' }, Buffer.from(refusal('from the bucket')));
    const { consumers } = await other.js.jetstreamManager();
    for (const deliver_subject of [noticesFor(worker.id), deliveriesFor(worker.id)]) {
      const { name } = await consumers.add(`OBJ_${bucket}`, { deliver_subject });
      const delivered = async () => (await consumers.info(`OBJ_${bucket}`, name)).delivered;
      await t.expect.poll(delivered, poll).toMatchObject({ consumer_seq: 2 });
    }

    other.nats.publish(noticesFor(worker.id), refusal('as the server sends it'));
    t.expect((await worker.refused).message).toBe('as the server sends it');
    t.expect(warnings).toEqual([]);
  });

  test("does not take an answer of NATS's, sent to a worker's key, for its announcement", async (t) => {
    const fleet = await openFleet(t);
    const { worker } = await fleet.join(['L4'], untilStopped);
    const other = await fleet.connect();
    const bucket = await new Kvm(other.js).open(WORKER_BUCKET);
    for (const id of [worker.id, 'nobody.1']) {
      const reply = `$KV.${WORKER_BUCKET}.${id}`;
      other.nats.publish(`$JS.API.STREAM.MSG.GET.KV_${WORKER_BUCKET}`, '{"seq":1}', { reply });
    }
    await t.expect.poll(() => bucket.get('nobody.1'), poll).not.toBeNull();

    // The server reads announcements in order, so it has read those when it lists this worker.
    const later = await fleet.join(['L4'], untilStopped);
    t.expect((await fleet.listed()).map(({ id, note }) => [id, note])).toEqual([
      [worker.id, undefined],
      [later.worker.id, undefined],
    ]);
  });

  test('ends a run whose worker says the impossible', async (t) => {
    const fleet = await openFleet(t);
    const huge = { type: 'buffer', name: 'b', elementType: 'u8', shape: [1e12], byteLength: 1e12 };
    await fleet.join(['L4'], async ({ sink }) => sink(huge));
    t.expect((await fleet.start().done).diagnostics).toMatchObject([{ code: 'worker-protocol' }]);
  });

  test("lowers the server's limits to a worker's, and counts what it costs", async (t) => {
    const fleet = await openFleet(t);
    const work = async (context) =>
      print(context, `${context.limits.runSeconds} ${context.limits.launches}`);
    await fleet.join(['L4'], work, { caps: { runSeconds: 5, launches: 900 }, hourlyPrice: 3600 });
    const limits = { ...DEFAULT_LIMITS, launches: 7 };
    t.expect((await fleet.start({}, { limits }).done).stdout).toBe('5 7');
    const cost = costSoFar({ ...(await fleet.host.load()), uptimeMs: 0 });
    t.expect(Math.abs(cost - process.uptime())).toBeLessThan(5);
  });

  test('keeps apart the OpenCL drivers of one device', ({ expect }) => {
    const device = (driver, index) => ({
      info: { ...SIMULATOR, kind: 'opencl', id: `opencl:${index}`, name: 'CPU', driver },
      lane: { key: 'cpu', capacity: 2 },
    });
    const member = (id, drivers) =>
      new Member(
        { devices: drivers.map(device), compilers: { key: 'compile', capacity: 1 }, gaps: [] },
        id,
      );
    const { devices } = describeMembers([member('a.1', ['new', 'old']), member('b.1', ['old'])]);
    expect(devices.map(({ driver, details }) => [driver, details[0][1]])).toEqual([
      ['new', '1 worker, 2 runs at a time'],
      ['old', '2 workers, 4 runs at a time'],
    ]);
  });

  test("uses the server's own devices beside the workers', under their own ids", async (t) => {
    const fleet = await openFleet(t, { localDevices: true });
    await fleet.join(['L4'], async () => undefined);
    t.expect(await fleet.ids()).toEqual(t.expect.arrayContaining(['cuda:l4', 'opencl:0', 'sim']));
    const { outcome, kernels } = await fleet.start({ device: 'sim', compileOnly: true }).done;
    t.expect([outcome, kernels[0].name]).toEqual(['ok', 'k']);
  });
});
