import { describe } from 'vitest';
import { compileAndPlan } from '../core/execute/execute.ts';
import { prepareJob } from '../core/job.ts';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { parseValues } from '../core/profile/sweep.ts';
import { Printer } from '../core/standalone/print.ts';
import { parse } from '../ptx/debugger/expression/parse.ts';
import { SIMULATOR } from '../ptx/machine/card.ts';
import { writtenPtx } from '../ptx/simulator.ts';
import { simulatorFor } from '../ptx/testing/simulate.ts';
import { LEAST_ADAPTER } from '../ptx/wgsl/subject.ts';
import { Translator } from '../ptx/wgsl/translator.ts';
import { eachLimit, KiB, times, x } from './testing/limits.ts';
import { thorough } from './testing/thorough.ts';

/** As limits.test.ts, for what is simulated, translated or written out. */

const lines = (count, make) => times(count, make).join('\n');

function requestFor(body, before = '') {
  const text = `.version 8.0\n.target sm_80\n.address_size 64\n${before}
    .entry k(.param .u64 out) { .reg .b32 %x; .reg .b64 %at; .reg .pred %p;\n${body}\nret; }`;
  const buffers = { out: { type: 'u64', shape: [1] } };
  const launch = { buffers, steps: [{ kernel: 'k', groups: [1], threads: [1] }] };
  return { files: [{ name: 'k.ptx', text }], launch };
}

/** The index is not known beforehand, so the array stays in memory. */
const localArray = (bytes) => `.local .b8 a[${bytes}]; .reg .b64 %a;
  ld.param.u64 %at, [out]; ld.global.u32 %x, [%at]; mov.u64 %a, a; mad.wide.u32 %a, %x, 4, %a;
  st.volatile.local.u32 [%a], %x; ld.volatile.local.u32 %x, [%a+4]; st.global.u32 [%at], %x;`;

describe('the simulator', () => {
  async function run(body, before?, rest = {}) {
    const request = { ...requestFor(body, before), ...rest };
    const { outcome, diagnostics } = await simulatorFor('interpreter')(request);
    if (outcome !== 'ok') throw new Error(diagnostics.map(({ message }) => message).join());
  }
  function call(count) {
    const names = times(count, (at) => `a${at}`);
    const declared = names.map((name) => `.param .b32 ${name}`);
    return run(`{ ${declared.join('; ')}; call f, (${names}); }`, `.func f(${declared}) { ret; }`);
  }
  const loops = (depth) =>
    `mov.u32 %x, %tid.x; setp.eq.u32 %p, %x, 1;
    ${lines(depth, (at) => `l${at}: add.u32 %x, %x, 1;`)}
    ${lines(depth, (at) => `@%p bra l${depth - 1 - at};`)}`;
  const registers = (count) =>
    run(`.reg .b64 %r<${count}>;\n${lines(count, (at) => `mov.u64 %r${at}, 0;`)}`);
  const constants = (count) => run(lines(count, (at) => `mov.u32 %x,${at};`));
  const strays = (count) => `ld.param.u64 %at, [out]; mov.u32 %x, ${count};
    again: st.global.u32 [%at+8], %x; sub.u32 %x, %x, 1; setp.ne.u32 %p, %x, 0; @%p bra again;`;

  eachLimit([
    ['bytes of local memory', 512 * KiB, (n) => run(localArray(n)), '512 KiB'],
    ['arguments of a call', 51, call, '51 arguments'],
    ['levels of braces', 100, (n) => run('{'.repeat(n) + '}'.repeat(n)), 'too deeply'],
  ]);
  eachLimit(
    [
      // The innermost is a single block, which needs no level of its own.
      ['loops inside each other', 1001, (n) => run(loops(n)), '1000 deep'],
      // Two words each, of 131,072, of which 192 are the simulator's own.
      ['wide registers', (2 ** 17 - 192) / 2, registers, 'too many constants or registers'],
      ['distinct constants', 106_496, constants, 'too many constants or registers'],
      [
        "a block's stray accesses under Check",
        2 ** 22 - 1,
        (n) => run(strays(n), '', { check: true }),
        'keeps on straying',
      ],
    ],
    thorough,
  );
});

describe('a translation to WGSL', () => {
  async function translate(body) {
    let translator;
    const load = async (build) =>
      (translator = new Translator(await writtenPtx(build), build, LEAST_ADAPTER)).load(build);
    const job = prepareJob(requestFor(body), DEFAULT_LIMITS);
    const planning = compileAndPlan({ info: SIMULATOR, load }, job, () => undefined);
    let step = await planning.next();
    while (!step.done) step = await planning.next();
    translator.addBuffer('out', 8);
    translator.translate(step.value.schedule.calls[0]);
  }
  eachLimit([['bytes of local arrays', 64 * KiB, (n) => translate(localArray(n)), '64 KiB']]);
  // The kernel's entry and its `ret` are two of them.
  eachLimit(
    [['instructions', 100_000, (n) => translate('mov.u32 %x, 0;\n'.repeat(n - 2)), 'too long']],
    thorough,
  );
});

describe('what is typed beside a kernel', () => {
  function sweep(count) {
    const values = parseValues(times(count, (at) => at).join());
    if (typeof values === 'string') throw new Error(values);
  }
  const watch = (tokens) =>
    parse(`${'!'.repeat(tokens - 1)}a`, { type: () => undefined, expansion: () => undefined });
  const exported = (length) =>
    new Printer({}, { variable: () => x(length) }).number({ kind: 'variable' });
  eachLimit([
    ['values of a sweep', 32, sweep, '32 values'],
    ['tokens of a watch', 500, watch, 'too long'],
    ['characters of an exported expression', 200_000, exported, 'too many calls'],
  ]);
});
