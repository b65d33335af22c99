import { once } from 'node:events';
import { deflateRawSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseExpression } from '../core/expression/parse.ts';
import { prepareJob } from '../core/job.ts';
import { parseLaunch } from '../core/launch/schema.ts';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { decodeFragment, encodeFragment } from '../core/links/fragment.ts';
import { postLink } from '../core/links/link.ts';
import { runRequestSchema } from '../core/playground.ts';
import { prepareProgram } from '../core/program/job.ts';
import { clientMessageSchema } from '../core/protocol.ts';
import { RecordingDevice } from '../core/testing/recording-device.ts';
import { workshopClient } from '../core/workshop/client.ts';
import { Host } from '../server/jobs/host.ts';
import { sessionFor, Understudy } from './testing/conversation.ts';
import { bothSides, eachLimit, KiB, MiB, nested, times, x } from './testing/limits.ts';
import { noise, sealedFragment } from './testing/links.ts';
import { startServer } from './testing/server.ts';
import { useService } from './testing/service.ts';
import { Client } from './testing/socket.ts';
import { thorough } from './testing/thorough.ts';
import { asFiles, exerciseFiles, Person, SMALL_COURSE } from './testing/workshop.ts';

/**
 * Each limit takes its own value and refuses one more. The numbers are written out, so that changing
 * one fails here. program-limits.test.ts has those that need a running program, and the limits-* files
 * those of files, of code, of the host's own parts and of what is kept.
 */

const FILES = [{ name: 'a.cl', text: '' }];

/** JSON of just this length, padded in the field that `make` gives the padding. */
const sized = (length, make) => JSON.stringify(make(x(length - JSON.stringify(make('')).length)));

describe('a run', () => {
  const prepare = (request) => prepareJob(request, DEFAULT_LIMITS);
  const program = (rest, limits = DEFAULT_LIMITS) =>
    prepareProgram({ files: [{ name: 'a.c', text: 'int main() {}' }], ...rest }, limits);
  const request = (rest) => runRequestSchema.parse({ files: FILES, ...rest });
  const expression = (text) => parseExpression(text, 'n', DEFAULT_LIMITS);
  const step = (rest) => parseLaunch({ steps: [{ kernel: 'k', ...rest }] });
  async function buffers(bytes) {
    const device = new RecordingDevice();
    device.allocate = () => Promise.reject(new Error('it fits'));
    device.info.limits.bufferBytes = Infinity;
    const [a, b] = [1, bytes - 1].map((size) => ({ type: 'u8', shape: [size] }));
    const { message } = (await device.run({ buffers: { a, b } })).diagnostics.at(-1);
    if (message !== 'it fits') throw new Error(message);
  }
  async function cudaMalloc(bytes) {
    const [host, notes] = [new Understudy(), []];
    const session = sessionFor(host, [], {
      emit: ({ diagnostic }) => notes.push(diagnostic?.message),
    });
    for (const size of [256, bytes - 256]) {
      const request = { symbol: 'cudaMalloc', thread: 1, site: [], args: [4096, size] };
      if ((await session.answer(host.begin({ request, reads: [], writes: new Map() }))) === 0)
        continue;
      session.finish(1);
      throw new Error(notes.join());
    }
  }

  eachLimit([
    [
      'bytes of source',
      2 * MiB,
      (n) =>
        prepare({
          files: [
            { name: 'a.cl', text: 'é' },
            { name: 'a.h', text: x(n - 2) },
          ],
        }),
      '--max-source',
    ],
    [
      'files',
      64,
      (n) => prepare({ files: times(n, (at) => ({ name: `${at}.cl`, text: '' })) }),
      '--max-files',
    ],
    ['bytes of buffers', 2048 * MiB, buffers, '--max-device-memory'],
    ["bytes of a program's allocations, as set", 64 * MiB, cudaMalloc, '--max-device-memory'],
    [
      'bytes of stdin, as set',
      100,
      (n) => program({ stdin: x(n) }, { ...DEFAULT_LIMITS, dataBytes: 100 }),
      '--max-data',
    ],
    ['bytes of arguments', 128 * KiB - 1, (n) => program({ argv: [x(n)] }), '128 KiB'],
    [
      'brackets in an expression',
      64,
      (n) => expression(`${'('.repeat(n)}1${')'.repeat(n)}`),
      '--max-expression-depth',
    ],
    [
      'operators inside each other',
      64,
      (n) => expression(`${'!'.repeat(n)}1`),
      '--max-expression-depth',
    ],
    ['characters of an expression', 4096, (n) => expression(x(n)), '4096 characters'],
    ['levels of a launch', 40, (n) => step({ args: { a: nested(n - 4) } }), '40 levels'],
    [
      'parts of a launch',
      50_000,
      (n) => step({ args: { a: times(n - 5, () => 0) } }),
      '50,000 parts',
    ],
    ["characters of a kernel's name", 500, (n) => step({ kernel: x(n) }), 'too long'],
    [
      "characters of a file's name",
      200,
      (n) => request({ files: [{ name: x(n), text: '' }] }),
      '200 characters',
    ],
    ['flags', 100, (n) => request({ flags: times(n, () => '-w') }), '100'],
    ['characters of a flag', 1000, (n) => request({ flags: [x(n)] }), '1000'],
    [
      'files that a socket keeps',
      64,
      (n) =>
        clientMessageSchema.parse({
          type: 'run',
          id: 1,
          request: { files: FILES },
          keep: times(n, (tag) => ({ name: 'a.cl', tag })),
        }),
      '64',
    ],
    ['repeats', 1000, (repeat) => request({ repeat }), '1000'],
    ['simulated cards', 8, (gpus) => request({ gpus }), '8'],
  ]);

  test.each([
    ['kernel', { name: 'a.cu', text: '__global__ void k() {}' }],
    ['program', { name: 'a.c', text: 'int main() {}' }],
  ])("a %s's compile ends at its limit, and that is not kept for the next", async (_, file) => {
    const host = await Host.open({ limits: DEFAULT_LIMITS });
    onTestFinished(() => host.close());
    const events = [];
    await host.run(
      { files: [file], device: 'sim' },
      {
        limits: { ...DEFAULT_LIMITS, compileSeconds: 0.001 },
        requester: { address: 'local', session: 'hasty' },
        signal: new AbortController().signal,
        sink: (event) => void events.push(event),
      },
    );
    expect(events.slice(-2)).toMatchObject([
      { diagnostic: { code: 'compile-timeout' } },
      { outcome: 'timeout' },
    ]);
    expect((await host.record({ files: [file], device: 'sim' })).outcome).toBe('ok');
  });
});

describe('a self-contained link', () => {
  const ofLength = (n) => sized(n, (text) => ({ files: [{ name: 'a.cu', text }] }));
  const open = (json) => decodeFragment(sealedFragment(deflateRawSync(json)));
  eachLimit([
    [
      'bytes that are made into one',
      4 * MiB,
      (n) => encodeFragment(JSON.parse(ofLength(n))),
      '4 MiB',
    ],
    ['bytes that one expands to', 4 * MiB, (n) => open(ofLength(n)), '4 MiB'],
    ['levels', 64, (n) => open(JSON.stringify({ files: FILES, launch: nested(n - 1) })), 'changed'],
  ]);

  test('its address has at most a million characters', () => {
    const of = (bytes) =>
      encodeFragment({ files: [{ name: 'a.cu', base64: noise('a', bytes).toString('base64') }] });
    expect(of(720_000).length).toBeGreaterThan(950_000);
    expect(() => of(750_000)).toThrow('1,000,000 characters');
  });
});

describe('a server', () => {
  const served = useService();
  async function post(path, body, token?) {
    const headers = token && { Authorization: `Bearer ${token}` };
    const { error } = await (
      await fetch(served.url + path, { method: 'POST', body, headers })
    ).json();
    if (error) throw new Error(error.message);
  }

  describe('storing a link', () => {
    const share = (rest) => postLink(served.url, { files: FILES, ...rest }, undefined);
    const timings = { compileMs: 0, uploadMs: 0, kernelMs: 0, downloadMs: 0, totalMs: 0 };
    const lists = { diagnostics: [], steps: [], expectations: [], buffers: [] };
    const result = (stdout) => ({
      outcome: 'ok',
      device: null,
      stdout,
      stderr: '',
      timings,
      ...lists,
    });
    eachLimit([
      ['characters of a title', 200, (n) => share({ title: x(n) }), '200 characters'],
      ['characters of notes', 100_000, (n) => share({ notes: x(n) }), '100000 characters'],
      ['levels', 64, (n) => share({ launch: nested(n - 1) }), '64 levels'],
      [
        'bytes of a result',
        10 * MiB,
        (n) => share({ result: JSON.parse(sized(n, result)) }),
        '10 MiB',
      ],
    ]);
  });

  describe('taking a run', () => {
    const run = (notes) => ({ files: FILES, notes });
    async function send(client, text) {
      onTestFinished(() => client.close());
      client.messages.length = 0;
      client.socket.send(text);
      const { type, message } = await client.message(() => true);
      if (type === 'error') throw new Error(message);
    }
    async function hello(length) {
      const client = new Client(served.url);
      await once(client.socket, 'open');
      await send(
        client,
        sized(length, (pad) => ({ type: 'hello', version: 1, pad })),
      );
    }
    const message = async (length) =>
      send(
        await Client.greeted(served.url),
        sized(length, (notes) => ({ type: 'run', id: 1, request: run(notes) })),
      );
    eachLimit([
      ['bytes of a hello', 16 * KiB, hello, '16 KiB'],
      ['bytes of a message without data', 16 * MiB, message, '16 MiB'],
      ['bytes of a body without data', 16 * MiB, (n) => post('/api/run', sized(n, run)), '16 MiB'],
      [
        'parts of a body',
        50_000,
        (n) => post('/api/run', JSON.stringify({ files: FILES, argv: times(n - 5, () => '') })),
        '50,000 parts',
      ],
    ]);

    thorough('sockets: 2000', async () => {
      const server = await startServer(['--no-local-devices']);
      onTestFinished(() => server.stop());
      const connect = () => Client.greeted(server.url);
      for (let open = 0; open < 1999; open++) await connect();
      await bothSides(2000, connect, '429');
    });
  });

  describe('holding a workshop', () => {
    const PLACE = { exercise: 'sevens', language: 'cuda' };
    const inRoom = (attempt) => async (n) => {
      const room = await served.openRoom();
      return attempt(n, { ...room, ada: await room.seat() });
    };
    const comment = ({ teacher, ada }, text) =>
      teacher.call('comment', { seat: ada.id, ...PLACE, line: 1, text });
    const verdict = (output) => ({ passed: true, selfReported: true, cases: 1, output });
    async function tabs(count, { ada }) {
      const opened = [];
      onTestFinished(() => opened.forEach((tab) => tab.leave()));
      while (opened.length < count) opened.push(await new Person(ada.url, ada.token).listen());
      const [first] = opened.at(-1).messages;
      if (first.type === 'error') throw new Error(first.message);
    }
    /** The hello is one of them. */
    async function live(person, texts) {
      const { socket } = await person.listen();
      onTestFinished(() => person.leave());
      for (const text of texts) socket.send(text);
      socket.ping();
      const dropped = once(socket, 'close').then(([code]) => new Error(`closed with ${code}`));
      const ending = await Promise.race([once(socket, 'pong'), dropped]);
      if (ending instanceof Error) throw ending;
    }
    const watch = (pad = '') => ({ type: 'watch', seat: null, pad });

    eachLimit([
      ['seats', 900, (seats) => served.openRoom({ seats }), '900'],
      ['characters of a title', 200, (n) => served.openRoom({ title: x(n) }), '200 characters'],
      ['characters of a name', 60, inRoom((n, { seat }) => seat(x(n))), '60 characters'],
      [
        'characters of a draft',
        100_000,
        inRoom((n, { ada }) => ada.call('saveDraft', { ...PLACE, source: x(n), base: 0 })),
        '100000 characters',
      ],
      [
        "characters of a hand's note",
        300,
        inRoom((n, { ada }) => ada.call('setHand', { isRaised: true, note: x(n) })),
        '300',
      ],
      ['characters of a comment', 2000, inRoom((n, room) => comment(room, x(n))), '2000'],
      [
        'characters of a reported verdict',
        100_000,
        inRoom((n, { ada }) =>
          ada.call('report', {
            ...PLACE,
            language: 'wgsl',
            source: '',
            verdict: JSON.parse(sized(n, verdict)),
          }),
        ),
        '100000 characters',
      ],
      ['tabs of a seat', 8, inRoom(tabs), 'too many tabs'],
      [
        "bytes of a visitor's body",
        4096,
        inRoom((n, { code }) =>
          post(
            '/api/join',
            sized(n, (pad) => ({ code, name: 'Bo', pad })),
          ),
        ),
        '4 KiB',
      ],
      [
        "bytes of an attendee's body",
        MiB,
        inRoom((n, { ada }) =>
          post(
            '/api/seat/move',
            sized(n, (pad) => ({ pad })),
            ada.token,
          ),
        ),
        '1 MiB',
      ],
      [
        'levels of a body',
        32,
        inRoom((n, { ada }) =>
          post('/api/seat/move', JSON.stringify({ a: nested(n - 1) }), ada.token),
        ),
        '32 levels',
      ],
      [
        'bytes of a live message',
        MiB,
        inRoom((n, { teacher }) => live(teacher, [sized(n, watch)])),
        'closed with 1009',
      ],
      [
        'live messages between heartbeats',
        1000,
        inRoom((n, { teacher }) =>
          live(
            teacher,
            times(n - 1, () => JSON.stringify(watch())),
          ),
        ),
        /closed|ECONNRESET/,
      ],
    ]);

    async function comments(count, room) {
      for (let made = 0; made < count; made++) await comment(room, 'Look here.');
    }
    const course = (pad) => ({ course: 'intro', pad });
    eachLimit(
      [
        ['comments on a seat', 500, inRoom(comments), '500 comments'],
        [
          "bytes of a course's body",
          16 * MiB,
          (n) => post('/api/workshops', sized(n, course)),
          '16 MiB',
        ],
      ],
      thorough,
    );

    const courseOf = (count) => [
      SMALL_COURSE[0],
      ...times(count, (at) => asFiles(exerciseFiles('One'), `${at}-e${at}/`)).flat(),
    ];
    async function exercises(count, { teacher }) {
      const { id } = await teacher.call('readWorkshop', {});
      const copy = served.database.prepare(
        "INSERT INTO exercises SELECT workshop, ?, 9, 1, 1, outline, exercise FROM exercises WHERE workshop = ? AND id = 'again'",
      );
      times(count - 3, (at) => copy.run(`e${at}`, id));
      await teacher.call('changeWorkshop', { title: 'Read again' });
      const files = asFiles(exerciseFiles('More'), 'more/');
      // With room for it, it comes to proving the solution, for which this server has no device.
      await teacher.call('addExercise', { files }).catch((error) => {
        if (!error.message.includes('--no-local-devices')) throw error;
      });
    }
    eachLimit([
      [
        'exercises of a course',
        100,
        (n) => served.openRoom({ course: { files: courseOf(n) } }),
        '100 exercises',
      ],
      ['exercises of a workshop', 200, inRoom(exercises), '200 exercises'],
    ]);

    thorough('workshops a day from one address, in public: 10', async () => {
      const server = await startServer(['--public', '--no-local-devices']);
      onTestFinished(() => server.stop());
      const create = () =>
        workshopClient(server.url)('createWorkshop', { course: { files: SMALL_COURSE } });
      await Promise.all(times(9, create));
      await bothSides(10, create, '10 workshops');
    });

    test('workshops: 1000', async () => {
      const { database } = served;
      const insert = database.prepare(
        "INSERT INTO workshops (id, code, title, seats, created_at) VALUES (?, ?, 'Filler', 1, 0)",
      );
      onTestFinished(() => void database.exec("DELETE FROM workshops WHERE title = 'Filler'"));
      const present = database.prepare('SELECT count(*) FROM workshops').pluck().get();
      database.transaction(() => times(999 - present, (at) => insert.run(`w${at}`, `c${at}`)))();
      await bothSides(1000, () => served.openRoom(), '1000 workshops');
    });
  });
});

describe('runs under way at once', () => {
  // A dispatcher that holds every run, so that none ends before the next is counted.
  const fleet = async (local) =>
    Object.assign(Object.create(local), {
      dispatch: (_job, _request, { sink, signal }) => (
        sink({ type: 'queued', position: 1 }),
        once(signal, 'abort').then(() => 'cancelled')
      ),
    });
  const served = useService({ fleet });
  async function start(count, token) {
    const client = await Client.greeted(
      served.url,
      token && { headers: { Authorization: `Bearer ${token}` } },
    );
    onTestFinished(() => client.close());
    for (let runs = 0; runs < count; runs++) {
      const { id } = client.start({ files: FILES });
      const { type, message } = await client.message((each) => each.id === id);
      if (type === 'error') throw new Error(message);
    }
  }
  async function submissions(count) {
    const { call } = await (await served.openRoom()).seat();
    for (let made = 0; made < count; made++)
      await call('submit', { exercise: 'sevens', language: 'cuda', source: `// ${made}` });
  }
  eachLimit([
    ['for the submissions of a seat', 3, submissions, 'still being graded'],
    ['on a socket', 32, start, '32 runs'],
    [
      'of an attendee',
      4,
      async (n) => start(n, (await (await served.openRoom()).seat()).token),
      '4 runs',
    ],
    [
      'of an instructor',
      16,
      async (n) => start(n, (await served.openRoom()).teacher.token),
      '16 runs',
    ],
  ]);
});
