import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { findNats } from '../scripts/dev-parts.ts';
import { Connection } from '../server/fleet/connection.ts';
import { readCredentials } from '../server/fleet/credentials.ts';
import { lanewise } from './testing/cli.ts';
import { startWorker } from './testing/fleet.ts';
import { source } from './testing/host.ts';
import { freePort, startNats } from './testing/nats.ts';
import { startServer } from './testing/server.ts';
import { Client } from './testing/socket.ts';

/** The real commands, each a process of its own. */

const scratch = mkdtempSync(join(tmpdir(), 'lanewise-fleet-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const KERNEL = `__global__ void scale(int* out, int secretFactor) {
  out[threadIdx.x] = secretFactor * threadIdx.x;
  printf("job %d\\n", secretFactor);
}`;
const scale = (secretFactor) =>
  source(
    'k.cu',
    KERNEL,
    {
      constants: { secretFactor },
      buffers: { out: { type: 'i32', shape: [3] } },
      steps: [{ kernel: 'scale', groups: [1], threads: [3] }],
    },
    { device: 'sim' },
  );

function cleaned(thing, cleanUp) {
  onTestFinished(() => cleanUp(thing).then(() => undefined));
  return thing;
}
const nats = async (args?) => cleaned(await startNats(args), (each) => each.close());
const worker = (args) => cleaned(startWorker(args), (each) => each.kill('SIGKILL'));
const server = async (args) =>
  cleaned(await startServer(['--no-local-devices', ...args], { keepsLog: true }), (each) =>
    each.stop(),
  );

const get = (at, path, token?) =>
  fetch(at.url + path, { headers: token ? { Authorization: `Bearer ${token}` } : {} });
const statesOn = async (at, token?) => {
  const { fleet } = await (await get(at, '/api/operator', token)).json();
  return Object.fromEntries(fleet.workers.map(({ name, state }) => [name, state]));
};

test('200 jobs give 200 right results, each once, though two of three workers die and NATS restarts', async () => {
  const broker = await nats();
  const workers = ['a', 'b', 'c'].map((name) => worker(['--nats', broker.url, '--name', name]));
  const hub = await server(['--nats', broker.url]);
  await expect.poll(() => statesOn(hub)).toEqual({ a: 'ready', b: 'ready', c: 'ready' });

  // Two pages, which each keep twelve runs going.
  const clients = [await Client.greeted(hub.url), await Client.greeted(hub.url)];
  const runs = [];
  let ended = 0;
  // One worker has room for two of these, so the third is in the hands of one that dies.
  const SLOW_JOBS = [30, 31, 32];
  const text = KERNEL.replace('{', '{ for (volatile int lap = 0; lap < 5000000; lap++);');
  const requestFor = (job) => ({
    ...scale(job),
    ...(SLOW_JOBS.includes(job) && { files: [{ name: 'k.cu', text }] }),
  });
  const keepRunning = async (client) => {
    while (runs.length < 200) {
      const run = client.start(requestFor(runs.length));
      runs.push(run);
      await run.result;
      ended++;
    }
  };
  const all = Promise.all(
    clients.flatMap((client) => Array.from({ length: 12 }, () => keepRunning(client))),
  );
  const after = async (count) => {
    while (ended < count) await sleep(5);
  };
  await after(10);
  await Promise.all(SLOW_JOBS.map((job) => runs[job].until(({ type }) => type === 'started')));
  await Promise.all([workers[0].kill('SIGKILL'), workers[1].kill('SIGKILL')]);
  await after(80);
  await broker.stop();
  expect(ended).toBeLessThan(200);
  await broker.start();
  await all;

  for (const [job, run] of runs.entries()) {
    expect(await run.result).toMatchObject({
      outcome: 'ok',
      stdout: `job ${job}\n`.repeat(3),
      buffers: { out: { values: [0, job, 2 * job] } },
    });
  }
  const events = clients.flatMap(({ messages }) => messages.map(({ event }) => event?.type));
  expect(events.filter((type) => type === 'done')).toHaveLength(200);
  const restarts = events.filter((type) => type === 'restarted').length;
  expect(restarts).toBeGreaterThan(0);
  expect(await statesOn(hub)).toEqual({ a: 'lost', b: 'lost', c: 'ready' });

  const metrics = await (await get(hub, '/metrics')).text();
  expect(metrics).toContain('lanewise_runs_total{device="sim",outcome="ok"} 200\n');
  expect(metrics).toContain(`lanewise_restarts_total ${restarts}\n`);

  // SIGTERM in the middle of a run drains, and the page hears that the devices have gone.
  const last = clients[0].start({
    ...scale(7),
    files: [{ name: 'k.cu', text: `${KERNEL} // new` }],
  });
  await last.until(({ type }) => type === 'started');
  expect(await workers[2].kill('SIGTERM')).toBe(0);
  expect(await last.result).toMatchObject({ outcome: 'ok', diagnostics: [] });
  await clients[1].message(({ type, devices }) => type === 'devices' && devices.length === 0);
  for (const client of clients) client.close();
});

test('`fleet init` gives TLS, and credentials that reach only their own subjects and can be revoked', async () => {
  const dir = join(scratch, 'a "fleet" $HOME');
  const fleet = (...args) => lanewise(['fleet', ...args, '--dir', dir]);
  const port = String(await freePort());
  expect(
    (await fleet('init', 'lab', 'spot', '--address', '127.0.0.1', '--nats-port', port)).status,
  ).toBe(0);
  const files = readdirSync(dir, { recursive: true }).map((name) => join(dir, name));
  expect(files.filter((file) => statSync(file).mode & 0o077)).toEqual([]);
  const config = ['--config', join(dir, 'nats.conf')];
  execFileSync(findNats(), [...config, '-t'], { stdio: 'pipe' });
  await nats(config);

  const credentials = (name) => ['--nats-credentials', join(dir, `${name}.json`)];
  const lab = worker([...credentials('workers/lab'), '--verbose']);
  const hub = await server([...credentials('server'), '--token', 'for-the-class', '--verbose']);
  const own = readFileSync(join(hub.dataDir, 'operator-token'), 'utf8').trim();
  for (const path of ['/api/operator', '/metrics'])
    for (const token of [undefined, 'for-the-class'])
      expect((await get(hub, path, token)).status).toBe(401);
  await expect.poll(() => statesOn(hub, own)).toEqual({ lab: 'ready' });

  // The notes send it through the object store.
  const body = JSON.stringify({ ...scale(5), notes: 'n'.repeat(5_000_000) });
  const headers = { Authorization: 'Bearer for-the-class' };
  const result = await (
    await fetch(`${hub.url}/api/run`, { method: 'POST', headers, body })
  ).json();
  expect(result).toMatchObject({ outcome: 'ok', buffers: { out: { values: [0, 5, 10] } } });
  expect(lab.output()).not.toContain('NATS objected');

  const spot = readCredentials(join(dir, 'workers/spot.json'));
  const denied = [];
  const log = pino(
    {},
    { write: (line) => void denied.push(/"(.+?)"/.exec(JSON.parse(line).cause)?.[1]) },
  );
  const connection = await Connection.open({ url: new URL(spot.url), credentials: spot }, log);
  const foreign = {
    subscribe: [
      '>',
      'lanewise.to.lab.>',
      'lanewise.jobs.>',
      'lanewise.reports.>',
      'lanewise.inbox.lab.>',
      '_INBOX.>',
    ],
    publish: [
      '$KV.lanewise-workers.lab.1',
      'lanewise.jobs.lab.1',
      'lanewise.reports.lab.1.server',
      '$JS.API.STREAM.MSG.GET.lanewise-jobs',
      '$JS.API.STREAM.MSG.GET.OBJ_lanewise-requests-lab',
    ],
  };
  for (const subject of foreign.subscribe) connection.nats.subscribe(subject);
  for (const subject of foreign.publish) connection.nats.publish(subject);
  await expect.poll(() => denied).toEqual([...foreign.subscribe, ...foreign.publish]);
  await connection.close();

  const { seed } = readCredentials(join(dir, 'workers/lab.json'));
  expect((await fleet('revoke', 'lab')).stdout).toContain('NATS was told to reload');
  expect(await lab.exited).toBe(1);
  expect(lab.output()).toContain('NATS refused these credentials');
  expect((await fleet('list')).stdout).toBe('spot\n');
  expect(await fleet('revoke', 'spot', 'spit')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean spot'),
  });
  expect((await fleet('init')).stderr).toContain('has a fleet already');

  const logs = hub.log() + lab.output();
  expect(
    hub
      .log()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).msg),
  ).toContain('run ended');
  for (const secret of ['secretFactor', 'job 5', 'for-the-class', own, seed])
    expect(logs).not.toContain(secret);
});

test('an idle worker, and a server whose lifetime is over, end and run their command', async () => {
  const broker = await nats();
  const ending = (name) => ['--on-exit', `echo $LANEWISE_EXIT_REASON > ${join(scratch, name)}`];
  const hub = await server(['--nats', broker.url]);
  const shortLived = await server([
    '--max-lifetime',
    '2',
    '--idle-exit',
    '1h',
    ...ending('server'),
  ]);
  const client = await Client.greeted(hub.url);
  // Last, so that nothing slow stands between its joining and the run.
  const idler = worker(['--nats', broker.url, '--idle-exit', '3s', ...ending('worker')]);
  await client.message(({ devices }) => devices?.length > 0);
  // A run that outlasts the idle time keeps it.
  const endless = source('k.cu', '__global__ void k(volatile int* p) { while (p[0] == 0) {} }');
  expect((await client.run({ ...endless, device: 'sim', timeout: 3.2 })).outcome).toBe('timeout');
  client.close();
  expect([await idler.exited, await shortLived.exited]).toEqual([0, 0]);
  const reasons = ['worker', 'server'].map((name) => readFileSync(join(scratch, name), 'utf8'));
  expect(reasons).toEqual(['idle\n', 'lifetime\n']);
});
