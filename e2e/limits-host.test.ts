import { once, setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, onTestFinished } from 'vitest';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { Call } from '../ptx/host/call.ts';
import { Handles } from '../ptx/host/handles.ts';
import { disassemble } from '../server/compilers/disassemble.ts';
import { awaitCompiler } from '../server/compilers/one-shot.ts';
import { Grader } from '../server/courses/grader.ts';
import { Attempt } from '../server/fleet/attempt.ts';
import { checkMessageSize } from '../server/http/message-size.ts';
import { Host } from '../server/jobs/host.ts';
import { RunnerProcess } from '../server/jobs/runner-process.ts';
import { withLength } from '../server/runner/messages.ts';
import { NO_SANDBOX } from '../server/sandbox/sandbox.ts';
import { sessionFor } from './testing/conversation.ts';
import { lesson, seat } from './testing/courses.ts';
import { Scratch } from './testing/files.ts';
import { eachLimit, MiB, times } from './testing/limits.ts';
import { thorough } from './testing/thorough.ts';

/** As limits.test.ts, for what the host's parts take from each other. */

function frameOf(header, length) {
  const bare = withLength(header).length - 4;
  return withLength(header, new Uint8Array(length - bare));
}

describe('a frame', () => {
  async function fromRunner(length) {
    const scratch = new Scratch();
    onTestFinished(() => scratch.remove());
    const path = scratch.write('reply', frameOf({ type: 'ready' }, length));
    const command = ['sh', '-c', 'cat "$0" >&3', path];
    const sandbox = { start: (wanted) => NO_SANDBOX.start({ ...wanted, command }) };
    const runner = new RunnerProcess(sandbox, {}, { readable: [], memoryBytes: 1 << 30 });
    await runner.greeting().finally(() => runner.kill());
  }
  async function fromWorker(length) {
    const exchange = { connection: { isUp: false } };
    const place = { member: { workerId: 'w' }, device: { info: { id: 'sim' } } };
    const attempt = new Attempt(exchange, place, { limits: DEFAULT_LIMITS }, seat());
    const ending = attempt.run({});
    const event = { type: 'done', outcome: 'ok', totalMs: 0 };
    await Promise.all([ending, attempt.reported(0, frameOf({ type: 'event', event }, length))]);
  }
  eachLimit([
    ['bytes from a runner', 16 * MiB, fromRunner, 'impossible length'],
    ['bytes from a worker', 64 * MiB, fromWorker, 'malformed reply'],
  ]);
});

describe("a compiler's output", () => {
  const { signal } = new AbortController();
  const writing = (bytes, channel) =>
    NO_SANDBOX.start({
      command: ['sh', '-c', `cat >/dev/null; head -c ${bytes} /dev/zero >&${channel}`],
      readable: [],
      memoryBytes: 1 << 30,
    });
  async function compile(bytes, channel) {
    const child = writing(bytes, channel);
    child.channel(0).end();
    const { stdout, log, isCut } = await awaitCompiler(child, DEFAULT_LIMITS, signal);
    if (isCut) throw new Error('cut short');
    expect(stdout.length + log.length).toBe(bytes);
  }
  async function list(bytes) {
    const sandbox = { start: () => writing(bytes, 1) };
    expect((await disassemble('nvdisasm', new Uint8Array(), sandbox, signal)).length).toBe(bytes);
  }
  eachLimit([
    ['bytes of code', 64 * MiB, (n) => compile(n, 1), '64 MiB'],
    ['bytes of a log', MiB, (n) => compile(n, 2), 'cut short'],
    ['bytes of machine code as text', 32 * MiB, list, '32 MiB'],
  ]);
});

describe('a message, however much data is allowed', () => {
  function receive(length) {
    const json = Buffer.alloc(length, 'x');
    json.write('{"text":"');
    json.write('"}', length - 2);
    checkMessageSize(json, { ...DEFAULT_LIMITS, dataBytes: 1024 * MiB });
    expect(json.toString('latin1').length).toBe(length);
  }
  eachLimit([['bytes', 500 * MiB, receive, 'too large']], thorough);
});

describe('submissions that wait to be graded', () => {
  const RUNNING = 2;
  /** The course's own answers are worked out, and every other run is held. */
  async function submit(waiting, seatOf) {
    const host = await Host.open({ limits: DEFAULT_LIMITS });
    const end = new AbortController();
    setMaxListeners(0, end.signal);
    onTestFinished(() => (end.abort(), host.close()));
    const grader = new Grader({
      limits: host.limits,
      endSession: (session) => host.endSession(session),
      run: (request, context) =>
        context.signal === end.signal ? once(end.signal, 'abort') : host.run(request, context),
    });
    const exercise = lesson('guards');
    await grader.publicExercise(exercise);
    const verdicts = times(RUNNING + waiting, (at) =>
      grader.grade(
        exercise,
        { language: 'cuda', source: `// ${at}` },
        { ...seat(seatOf(at)), signal: end.signal },
      ),
    );
    await Promise.race([Promise.all(verdicts), nextTurn()]);
  }
  eachLimit([['of one address', 20, (n) => submit(n, () => 'one'), '20 runs from your address']]);
  eachLimit([['of everyone', 2000, (n) => submit(n, String), '2000 runs waiting']], thorough);
});

describe('a simulated program', () => {
  function create(count) {
    const events = new Handles('event');
    for (let made = 0; made < count; made++) events.add(() => true);
  }
  const ADDRESS = 2 ** 20;
  const REQUEST = { thread: 1, site: [] };
  /** Whatever is read from its memory begins with `word`. */
  function programWith(word) {
    const written = [];
    const host = {
      isMapped: async () => true,
      read: async (_, into) => new DataView(into.buffer).setUint32(into.byteOffset, word, true),
      write: async (_, bytes) => void written.push(Buffer.from(bytes)),
    };
    return { session: sessionFor(host, []), written };
  }
  const read = (bytes) =>
    new Call(programWith(0).session.system, {}, { symbol: 'cudaMemcpy3D' }).read(ADDRESS, bytes);
  async function listNodes(room) {
    const { session, written } = programWith(room);
    await session.answer({ ...REQUEST, symbol: 'cudaGraphCreate', args: [ADDRESS, 0] });
    const args = [Number(written[0].readBigUInt64LE()), ADDRESS, ADDRESS];
    const status = await session.answer({ ...REQUEST, symbol: 'cudaGraphGetNodes', args });
    if (status !== 0) throw new Error(`status ${status}`);
  }
  eachLimit(
    [
      ['handles of a kind', 1_000_000, create, '1,000,000 events'],
      ["bytes of a call's argument", 256 * MiB, read, 'far too large'],
      ["room for a graph's nodes", 2 ** 22, listNodes, /^status 1$/],
    ],
    thorough,
  );
});
