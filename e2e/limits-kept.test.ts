import { describe, expect, test } from 'vitest';
import { parseCompilerLog } from '../core/compiler-log.ts';
import { diagnosticsFor } from '../core/course/judge.ts';
import { diagnostic } from '../core/diagnostics.ts';
import { checkExpectation } from '../core/launch/expect.ts';
import { parseLaunch } from '../core/launch/schema.ts';
import { keepResult } from '../core/links/result.ts';
import { resultOf, RunRecord } from '../core/result.ts';
import { describeLookalikes } from '../core/source/typography.ts';
import { Findings as KernelFindings } from '../ptx/check/findings.ts';
import { Output } from '../ptx/debugger/output.ts';
import { Findings as HostFindings } from '../ptx/host/findings.ts';
import { Timeline } from '../ptx/host/timeline.ts';
import { RunnerPool } from '../server/jobs/pool.ts';
import { DeskStore } from '../server/store/desks.ts';
import { SeatStore } from '../server/store/seats.ts';
import { MiB, times, x } from './testing/limits.ts';
import { useService } from './testing/service.ts';

/** Limits that cut where those of limits.test.ts refuse: all of the most is kept, and no more. */

const eachCap = (rows) =>
  test.each(rows)('%s: %d', async (_, most, keptOf) => {
    expect([await keptOf(most), await keptOf(most + 1)]).toEqual([most, most]);
  });

const recordWith = (fields) => Object.assign(new RunRecord(), fields);
const bufferOf = (...shape) => {
  const bytes = new Uint8Array(shape.reduce((a, b) => a * b));
  return { name: 'a', type: 'u8', shape, bytes };
};
const xsIn = (text) => /x+/.exec(text)[0].length;
const errorsIn = (all) => all.filter(({ severity }) => severity === 'error').length;
const errorAt = (line) => diagnostic('error', 'fault', 'It failed.', { file: 'a.cu', line });

describe('a result keeps', () => {
  const values = (count) =>
    resultOf(recordWith({ buffers: [bufferOf(count)] })).buffers.a.values.length;
  function wrongValues(count) {
    const zeros = new Uint8Array(count);
    const expectation = { element: () => 1, rtol: 0, atol: 0 };
    return checkExpectation(bufferOf(count), expectation, zeros, () => zeros).first.length;
  }
  function compilerErrors(count) {
    const log = times(count, (at) => `a.cu:1:1: error: number ${at}\n`).join('');
    return parseCompilerLog(log, [{ name: 'a.cu', text: '' }], '/job').length;
  }
  function launchErrors(count) {
    try {
      parseLaunch({ steps: times(count, () => ({ kernel: 1, groups: [1] })) });
    } catch (error) {
      return error.diagnostics.length;
    }
  }
  const lookalikes = (count) =>
    describeLookalikes({ name: 'a.cu', text: '\u2013 '.repeat(count) }, 'error').length;
  function inKernels(count) {
    const findings = new KernelFindings();
    const draft = { severity: 'error', code: 'race', summary: '', advice: '', sides: [] };
    for (let key = 0; key < count; key++) findings.add({ ...draft, key }).count++;
    return errorsIn(findings.diagnostics());
  }
  function inHostCode(count) {
    const record = new RunRecord();
    const findings = new HostFindings({ files: [], emit: (event) => record.add(event) });
    for (let line = 1; line <= count; line++) findings.report(errorAt(line));
    return errorsIn(record.diagnostics);
  }
  function calls(count) {
    const record = new RunRecord();
    const timeline = new Timeline({ locate: (sites) => sites, emit: (event) => record.add(event) });
    for (let made = 0; made < count; made++) timeline.add({}, []);
    timeline.send();
    expect(record.calls.length + record.omittedCalls).toBe(count);
    return record.calls.length;
  }
  function debuggerOutput(length) {
    const output = new Output();
    output.print(x(length));
    return xsIn(output.upTo(0));
  }
  eachCap([
    ["a buffer's values, as JSON", 1_000_000, values],
    ['wrong values', 10, wrongValues],
    ["a compiler's errors", 100, compilerErrors],
    ["a launch's errors", 10, launchErrors],
    ['pasted characters', 20, lookalikes],
    ['findings in kernels', 100, inKernels],
    ['findings in host code', 100, inHostCode],
    ['calls of a timeline', 5000, calls],
    ["characters of the debugger's output", 16_384, debuggerOutput],
  ]);
});

describe('a link keeps', () => {
  const kept = (fields) => keepResult(recordWith(fields), []);
  const bytesIn = ([first]) => Buffer.from(first.base64, 'base64').length;
  eachCap([
    ['characters of output', MiB, (n) => xsIn(kept({ stdout: x(n) }).stdout)],
    ['calls', 1000, (n) => kept({ calls: times(n, () => ({})) }).calls.length],
    ['values of a list', 16_384, (n) => bytesIn(kept({ buffers: [bufferOf(n)] }).buffers)],
  ]);

  test('a picture whole up to 4 MiB, and the start of a larger one', () => {
    const picture = (bytes) => bytesIn(kept({ buffers: [bufferOf(1, bytes)] }).buffers);
    expect([picture(4 * MiB), picture(4 * MiB + 1)]).toEqual([4 * MiB, 16_384]);
  });

  test('a written file up to 4 MiB, and names a larger one', () => {
    const file = (length) => kept({ files: [{ name: 'a.bin', bytes: new Uint8Array(length) }] });
    expect(bytesIn(file(4 * MiB).files)).toBe(4 * MiB);
    const { files, diagnostics } = file(4 * MiB + 1);
    expect([files, diagnostics[0].message]).toEqual([undefined, expect.stringContaining('a.bin')]);
  });
});

describe('a verdict keeps', () => {
  const shown = (diagnostics) => diagnosticsFor(recordWith({ diagnostics }));
  eachCap([
    ['diagnostics', 10, (n) => shown(times(n, errorAt)).length],
    ['characters of one', 2000, (n) => xsIn(shown([{ ...errorAt(1), message: x(n) }])[0].message)],
  ]);
});

describe('a seat keeps', () => {
  const served = useService();
  const sql = (text) => served.database.prepare(text);
  async function newSeat() {
    await (await served.openRoom()).seat();
    return sql('SELECT id, workshop FROM seats ORDER BY rowid DESC').get();
  }
  async function submissions(count) {
    const [desks, seat] = [new DeskStore(sql), await newSeat()];
    const ids = times(count, (at) => `${seat.id} ${at}`);
    for (const id of ids) {
      const submission = { id, exercise: 'e', language: 'cuda', submittedAt: 0, trouble: 'None.' };
      desks.addSubmission(seat.id, submission, '');
      desks.settleSubmission(submission);
    }
    return ids.filter((id) => desks.submission(seat.id, 'id', id)).length;
  }
  async function tokens(count) {
    const [seats, seat] = [new SeatStore(sql), await newSeat()];
    const all = times(count, (at) => `${seat.id} ${at}`);
    for (const token of all) seats.addToken(token, seat.workshop, seat.id);
    return all.filter((token) => seats.hasToken(token)).length;
  }
  eachCap([
    ['submissions of an exercise', 10, submissions],
    ['tokens', 20, tokens],
  ]);
});

describe('a host keeps', () => {
  function runners(count) {
    const pool = new RunnerPool(undefined, 0);
    let alive = count;
    for (let session = 0; session < count; session++)
      pool.keep({ jobs: 0, runner: { kill: () => alive-- } }, String(session));
    return alive;
  }
  eachCap([['runners for their sessions', 6, runners]]);
});
