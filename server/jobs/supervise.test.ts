import { expect, onTestFinished, test, vi } from 'vitest';
import { encodeFrame } from '../../core/frame.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { NO_SANDBOX } from '../sandbox/sandbox.ts';
import { RunnerProcess } from './runner-process.ts';
import { supervise } from './supervise.ts';

/** A runner that a kernel has taken over: it writes these bytes and waits. */
function rogue(bytes) {
  const script = `fs.writeSync(3, Buffer.from('${bytes.toString('hex')}', 'hex')); setTimeout(() => {}, 60000)`;
  const sandbox = {
    start: (wanted) => NO_SANDBOX.start({ ...wanted, command: [process.execPath, '-e', script] }),
  };
  return new RunnerProcess(sandbox, {}, { readable: [], memoryBytes: 1 << 30 });
}

function reply(header, payload?) {
  const frame = encodeFrame(header, payload);
  return Buffer.concat([new Uint8Array(Uint32Array.of(frame.length).buffer), frame]);
}
const event = (fields, payload?) => reply({ type: 'event', event: fields }, payload);
const buffer = (length) =>
  event({ type: 'buffer', name: 'a', elementType: 'u8', shape: [length], byteLength: length });

test.each([
  ['noise', Buffer.from('not a frame at all')],
  ['an unknown event', event({ type: 'dance' })],
  ["an event that is the server's to send", event({ type: 'queued', position: 1 })],
  ['a buffer past the memory limit', buffer(2 ** 40)],
  [
    'a chunk past its buffer',
    Buffer.concat([buffer(2), event({ type: 'chunk', name: 'a', offset: 0 }, new Uint8Array(3))]),
  ],
  ['a request to compile CUDA', reply({ type: 'compile', requests: [] })],
])('a runner that sends %s is ended', async (_, bytes) => {
  const runner = rogue(bytes);
  const passedOn = [];
  const job = { language: 'opencl', limits: DEFAULT_LIMITS };
  const run = supervise(runner, {
    job,
    sink: (each) => void passedOn.push(each),
    signal: new AbortController().signal,
  });
  await expect(run).rejects.toMatchObject({
    outcome: 'fault',
    diagnostics: [{ code: 'runner-protocol' }],
  });
  expect(passedOn.filter(({ byteLength }) => byteLength !== 2)).toEqual([]);
  expect((await runner.ended).status).toBe(137);
});

test.each([
  ['fills without end', 'upload', undefined, /^Filling the buffers took too long/],
  ['runs without end', 'run', undefined, /loop that never ends/],
  ['has a reader who never reads', 'download', new Promise(() => {}), /connection slow/],
])('a run that %s is ended, and told why', async (_, phase, taken, why) => {
  // Only the clock that shares out the time is faked, so that a busy machine cannot shift the blame.
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const runner = rogue(event({ type: 'phase', phase }));
  const run = supervise(runner, {
    job: { language: 'opencl', limits: { ...DEFAULT_LIMITS, runSeconds: 0.05 } },
    sink: () => (queueMicrotask(() => vi.advanceTimersByTime(50)), taken),
    signal: new AbortController().signal,
  });
  await expect(run).rejects.toMatchObject({
    outcome: 'timeout',
    diagnostics: [{ code: 'timeout', message: expect.stringMatching(why) }],
  });
  expect((await runner.ended).status).toBe(137);
});
