import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { fetchLink } from '../core/links/link.ts';
import { simulatorFor } from '../ptx/testing/simulate.ts';
import { ROOT } from '../server/paths.ts';
import { openDatabase } from '../server/store/database.ts';
import { findToolchain } from '../server/toolchain/toolchain.ts';
import { lanewise } from './testing/cli.ts';
import { casesIn, Scratch } from './testing/files.ts';
import { noise } from './testing/links.ts';
import { startServer } from './testing/server.ts';

const [add] = casesIn('e2e/cases', 'add.cu');
const ADD = { files: [{ name: add.name, text: add.text }], launch: add.launch };
const QUICK = ['--no-local-devices'];

const answer = async (response) => ({ status: response.status, ...(await response.json()) });
const post = (server, body, headers = {}) =>
  fetch(`${server.url}/api/links`, { method: 'POST', body: JSON.stringify(body), headers }).then(
    answer,
  );
const get = (server, id) => fetch(`${server.url}/api/links/${id}`).then(answer);

const numbered = (seed, bytes = 64) => ({
  files: [
    { name: 'a.wgsl', text: `// ${seed}` },
    { name: 'a.bin', base64: noise(seed, bytes).toString('base64') },
  ],
});

function scratch() {
  const folder = new Scratch();
  onTestFinished(() => folder.remove());
  return folder;
}

async function serve(...options) {
  const server = await startServer(...options);
  onTestFinished(() => server.stop());
  return server;
}

describe('on one server', () => {
  let server;
  beforeAll(async () => (server = await startServer()));
  afterAll(() => server.stop());

  test('a playground comes back whole, under an id that its content decides', async () => {
    const playground = {
      files: [
        ...ADD.files,
        { name: 'data/é.csv', text: '1;2\r\n\ud800' },
        { name: 'b.npy', base64: 'AAEC/w==' },
      ],
      ...{
        launch: ADD.launch,
        flags: ['-DN=1'],
        argv: ['x'],
        stdin: 'y',
        title: "'); DROP TABLE links;--",
        notes: '# n',
      },
    };
    const { status, id, url } = await post(server, playground);
    expect({ status, url }).toEqual({ status: 200, url: `${server.url}/k/${id}` });
    expect(id).toMatch(/^[\da-z]{12}$/);
    expect(await get(server, id)).toMatchObject({ ...playground, id, version: 1 });
    const reordered = Object.fromEntries(Object.entries(playground).reverse());
    expect((await post(server, reordered)).id).toBe(id);
    const fork = await post(server, { ...playground, parent: id });
    expect(fork.id).not.toBe(id);
    expect((await get(server, fork.id)).parent).toBe(id);
  });

  test.each(['add.cu', 'add.cl'])(
    "%s gets both builds from the server, and none of the client's",
    async (file) => {
      const [{ name, text, launch }] = casesIn('e2e/cases', file);
      const forged = { ptx: 'forged', debugPtx: 'forged', instances: {} };
      const playground = { files: [{ name, text }], launch };
      const { id } = await post(server, { ...playground, code: forged, hasCode: false });
      expect(await get(server, id)).toMatchObject({ hasCode: true });
      const { code } = await get(server, `${id}/code`);
      expect(code.debugPtx).toContain('.debug_info');
      expect(code.ptx).not.toBe(code.debugPtx);
      for (const ptx of [code.ptx, code.debugPtx])
        expect((await simulatorFor('wasm', { ...code, ptx })(playground)).outcome).toBe('ok');
    },
  );

  test('what does not compile can be shared', async () => {
    const { id } = await post(server, { files: [{ name: 'a.cu', text: 'nonsense' }], launch: 7 });
    expect(await get(server, id)).toMatchObject({ hasCode: false, launch: 7 });
    expect(await get(server, `${id}/code`)).toMatchObject({
      status: 404,
      error: { code: 'no-code' },
    });
  });

  test.each([
    [400, 'files', {}],
    [400, '".."', { files: [{ name: '../a.cu', text: '' }] }],
    [400, 'title', { ...ADD, title: 'x'.repeat(201) }],
    [400, 'parent', { ...ADD, parent: '<script>' }],
    [400, 'result', { ...ADD, result: { outcome: 'ok' } }],
    [400, 'nests', { ...ADD, launch: JSON.parse('['.repeat(99) + ']'.repeat(99)) }],
    [413, '--max-source', { files: [{ name: 'a.cu', text: ' '.repeat(3 << 20) }] }],
  ])('%d names %s', async (status, cause, body) => {
    expect(await post(server, body)).toMatchObject({
      status,
      error: { message: expect.stringContaining(cause) },
    });
  });

  test('another page cannot make links', async () => {
    expect((await post(server, ADD, { Origin: 'http://localhost:1' })).status).toBe(403);
  });

  test.each([
    ['0123456789ab', 'link-unknown'],
    ['0123456', 'link-truncated'],
    ["x' OR 1=1 --x", 'link-unknown'],
  ])('%s is %s', async (id, code) => {
    expect(await get(server, id)).toMatchObject({ status: 404, error: { code } });
    expect((await fetch(`${server.url}/k/${id}`)).status).toBe(404);
  });

  test('a preview has the title as text', async () => {
    const { url } = await post(server, {
      ...numbered(0),
      title: '</title><b>"$&"',
      notes: '**Look** [here](http://x)\n<i>',
    });
    const html = await (await fetch(url)).text();
    expect(html).toContain(
      '<meta property="og:title" content="&#60;/title&#62;&#60;b&#62;&#34;$&#38;&#34;" />',
    );
    expect(html).toContain('<meta property="og:description" content="Look here &#60;i&#62;" />');
    expect(html).not.toMatch(/<[bi]>/);
  });

  test('only an embed may be framed', async () => {
    const { id } = await post(server, numbered(0));
    const mayBeFramed = async (path) => {
      const { headers } = await fetch(server.url + path);
      return [
        !headers.has('x-frame-options'),
        !headers.get('content-security-policy').includes('frame-ancestors'),
      ];
    };
    expect(await mayBeFramed(`/embed/${id}`)).toEqual([true, true]);
    for (const path of [
      '/',
      '/index.html',
      `/k/${id}`,
      '/embed/..%2findex.html/x',
      '/embed/%2e%2e%2f%2e%2e/index.html',
      '/embed/a%2f..%2f../index.html',
    ])
      expect(await mayBeFramed(path), path).toEqual([false, false]);
  });

  test('the command line shares files with their data and result, and runs the link', async () => {
    const folder = scratch();
    folder.write('in.csv', 'x\n1\n2\n3\n');
    folder.write('notes.md', 'Twice *x*');
    const buffers = { a: { type: 'f32', file: 'in.csv', expect: '2 * a[i]' } };
    folder.write(
      'k.launch.json',
      JSON.stringify({ buffers, steps: [{ kernel: 'k', groups: [1], threads: [3] }] }),
    );
    const path = folder.write('k.cu', '__global__ void k(float *a) { a[threadIdx.x] *= N; }');
    const share = (...args) =>
      lanewise(['share', path, '--flag=-DN=2', '--server', server.url, ...args]);

    const stored = await share(
      '--title',
      'T',
      '--notes',
      join(folder.path, 'notes.md'),
      '--result',
      '--device',
      'sim',
    );
    const link = await get(server, stored.stdout.trim().split('/').at(-1));
    expect(link).toMatchObject({
      title: 'T',
      notes: 'Twice *x*',
      flags: ['-DN=2'],
      result: {
        outcome: 'ok',
        device: { kind: 'sim' },
        compiler: expect.stringMatching(/^(?:NVRTC|nvcc) \d/),
      },
    });
    expect(link.result.buffers[0].base64).toBe(
      Buffer.from(Float32Array.of(2, 4, 6).buffer).toString('base64'),
    );

    for (const { stdout } of [stored, await share('--self-contained')]) {
      const run = await lanewise(['run', stdout.trim(), '--json']);
      expect(JSON.parse(run.stdout)).toMatchObject({
        outcome: 'ok',
        buffers: { a: { values: [2, 4, 6] } },
      });
      const cut = await lanewise(['run', stdout.trim().slice(0, -2)]);
      expect(cut).toMatchObject({ status: 2, stderr: expect.stringContaining('cut short') });
    }
  });

  test('lanewise share --check carries what Check finds', async () => {
    const racy = join(import.meta.dirname, 'cases/checks/reverse.cu');
    const { stdout, stderr } = await lanewise(['share', racy, '--check', '--server', server.url]);
    expect(stderr).toMatch(/ok, but with \d+ errors? on Simulator/);
    const { result } = await get(server, stdout.trim().split('/').at(-1));
    expect(result.diagnostics).toContainEqual(expect.objectContaining({ code: 'race' }));
  });

  test('the operator removes a link while serving, and its forks keep their files', async () => {
    const secret = { ...numbered(1), title: 'a-secret-title' };
    const { id, url } = await post(server, secret);
    const fork = await post(server, { ...numbered(1), parent: id });
    expect((await lanewise(['remove', url, '--data-dir', server.dataDir])).status).toBe(0);
    expect(await get(server, id)).toMatchObject({ status: 404, error: { code: 'link-removed' } });
    expect(await post(server, secret)).toMatchObject({ status: 403 });
    expect(await get(server, fork.id)).toMatchObject(numbered(1));
    for (const name of readdirSync(server.dataDir))
      expect(readFileSync(join(server.dataDir, name)).includes(secret.title), name).toBe(false);
  });
});

/** Shares from several clients until told to stop or until the server goes. */
function keepSharing(server) {
  const acknowledged = new Map();
  let [next, isOn] = [0, true];
  const client = async () => {
    while (isOn) {
      const seed = `${server.pid}.${next++}`;
      const { id } = await post(server, numbered(seed, 20_000)).catch(() => ({}));
      if (!id) return;
      acknowledged.set(id, seed);
    }
  };
  const clients = Promise.all([client(), client(), client()]);
  return { acknowledged, stop: () => ((isOn = false), clients) };
}

async function expectAll(server, acknowledged) {
  for (const [id, seed] of acknowledged)
    expect((await get(server, id)).files).toEqual(numbered(seed, 20_000).files);
}

test('a backup made while links are being stored holds all that came before it', async () => {
  const [server, restored] = [await serve(QUICK), scratch()];
  const { acknowledged, stop } = keepSharing(server);
  await expect.poll(() => acknowledged.size).toBeGreaterThan(5);
  const before = [...acknowledged];
  const backup = ['backup', join(restored.path, 'lanewise.db'), '--data-dir', server.dataDir];
  expect((await lanewise(backup)).status).toBe(0);
  await stop();
  expect(await lanewise(backup)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('exists'),
  });
  await expectAll(await serve(QUICK, { dataDir: restored.path }), before);
});

test('a full disk is a clear error that loses nothing', async () => {
  const dataDir = scratch().path;
  const under = [
    findToolchain().bubblewrap,
    '--dev-bind',
    '/',
    '/',
    '--size',
    String(1 << 20),
    '--tmpfs',
    dataDir,
  ];
  const server = await serve(QUICK, {
    dataDir,
    under: [...under, '--unshare-pid', '--die-with-parent'],
  });
  const first = await post(server, numbered(1));
  expect(await post(server, numbered(2, 2 << 20))).toMatchObject({
    status: 507,
    error: { code: 'disk-full', message: expect.stringContaining('disk is full') },
  });
  expect(await get(server, first.id)).toMatchObject(numbered(1));
});

test('the quota refuses what does not fit, and a removal makes room', async () => {
  const server = await serve([...QUICK, '--max-storage', '1M']);
  const { id } = await post(server, numbered(1, 600_000));
  expect(await post(server, numbered(2, 600_000))).toMatchObject({
    status: 413,
    error: { code: 'storage-quota', message: expect.stringContaining('--max-storage') },
  });
  const fork = await post(server, {
    ...numbered(1, 600_000),
    title: 'the same file is stored once',
  });
  expect(fork.status).toBe(200);
  await lanewise(['remove', id, fork.id, '--data-dir', server.dataDir]);
  expect((await post(server, numbered(2, 600_000))).status).toBe(200);
});

test("one address cannot fill a public server's storage", async () => {
  const server = await serve([...QUICK, '--public', '--max-storage', '5M']);
  expect((await post(server, numbered(1, 60_000))).status).toBe(200);
  expect(await post(server, numbered(2, 60_000))).toMatchObject({
    status: 429,
    error: { code: 'daily-storage' },
  });
});

test('sharing needs the token, and reading does not', async () => {
  const server = await serve([...QUICK, '--token', 'sesame']);
  expect((await post(server, ADD)).status).toBe(401);
  const { id } = await post(server, ADD, { Authorization: 'Bearer sesame' });
  expect(await get(server, id)).toMatchObject(ADD);
});

describe('stored formats', () => {
  const expected = JSON.parse(readFileSync(join(ROOT, 'e2e/fixtures/links-v1.json'), 'utf8'));
  const withFixture = (change = '') => {
    const dataDir = scratch().path;
    copyFileSync(join(ROOT, 'e2e/fixtures/links-v1.db'), join(dataDir, 'lanewise.db'));
    if (change) openDatabase(dataDir).exec(change).close();
    return serve(QUICK, { dataDir });
  };

  test('version 1 opens whole, runs, and keeps its ids', async () => {
    const server = await withFixture();
    for (const link of expected) {
      expect(await get(server, link.id)).toMatchObject(link);
      expect(await fetchLink(server.url, link.id)).toMatchObject(link);
      expect((await post(server, link)).id).toBe(link.id);
      const { code } = await get(server, `${link.id}/code`);
      expect((await simulatorFor('wasm', code)(link)).outcome).toBe('ok');
    }
  });

  test("with no compiler, a fork has its parent's code only if it has the same sources", async () => {
    const server = await withFixture();
    const [{ id: parent, ...link }] = expected;
    const hasCode = async (change) =>
      (await get(server, (await post(server, { ...link, parent, ...change })).id)).hasCode;
    expect([await hasCode({ title: 'Another' }), await hasCode({ flags: ['-DEXTRA=2'] })]).toEqual([
      true,
      false,
    ]);
  });

  test('a newer link says so', async () => {
    const server = await withFixture('UPDATE links SET version = 999');
    expect(await get(server, expected[0].id)).toMatchObject({
      status: 404,
      error: { code: 'link-newer' },
    });
  });

  test('a newer database is left alone, and the rest of the server works', async () => {
    const server = await withFixture('PRAGMA user_version = 999');
    const before = readFileSync(join(server.dataDir, 'lanewise.db'));
    expect(await post(server, ADD)).toMatchObject({ status: 503, error: { code: 'no-links' } });
    expect((await fetch(server.url)).status).toBe(200);
    expect(readFileSync(join(server.dataDir, 'lanewise.db')).equals(before)).toBe(true);
  });
});
