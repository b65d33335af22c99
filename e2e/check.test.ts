import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { simulatorFor } from '../ptx/testing/simulate.ts';
import { checkCases, disagreements, marksIn } from './testing/check-cases.ts';
import { lanewise } from './testing/cli.ts';
import { casesIn } from './testing/files.ts';
import { source, useHost, withEnoughTime } from './testing/host.ts';
import { startServer } from './testing/server.ts';
import { thorough } from './testing/thorough.ts';

const run = useHost();
const CASES = ['.cu', '.cl'].flatMap((extension) => casesIn('e2e/cases/checks', extension));
const caseNamed = (wanted) => CASES.find(({ name }) => name === wanted);

describe.each([
  'races.cu',
  'bounds.cu',
  'meetings.cu',
  'uninitialised.cu',
  'opencl.cl',
  'corners.cu',
  'corners.cl',
  'protocols.cu',
  'libraries.cu',
])('%s', (file) => {
  const { cases, build } = checkCases(file);
  let tiers;
  beforeAll(async () => {
    const { code } = await run(build);
    tiers = { wasm: simulatorFor('wasm', code), interpreter: simulatorFor('interpreter', code) };
  });
  afterAll(() => (tiers = undefined));

  test.each(cases)('$kernel gives what is marked, and no more', async ({ marks, request }) => {
    const { diagnostics } = await tiers.wasm(request);
    expect(disagreements(marks, diagnostics)).toEqual([]);
  });

  (file === 'meetings.cu' ? test : thorough)('the tiers agree, to the moment', async () => {
    for (const { request } of cases) {
      const [quick, reference] = [await tiers.wasm(request), await tiers.interpreter(request)];
      expect(quick.diagnostics).toEqual(reference.diagnostics);
    }
  });

  (file === 'uninitialised.cu' ? test : thorough)(
    'right kernels give the results of a plain run',
    async () => {
      for (const { request } of cases.filter(
        ({ marks, kernel }) => marks.length === 0 && !UNSETTLED.test(kernel),
      )) {
        const outOf = async (check) => (await tiers.wasm({ ...request, check })).buffers[1].bytes;
        expect(await outOf(true), request.launch.steps[0].kernel).toEqual(await outOf(false));
      }
    },
  );
});

/** These copy unset bytes out, or leave an order to the schedule. */
const UNSETTLED = /padding|stored|hits|count_last|select_of_unset|compaction|active_mask/;

test.each(CASES)(
  'the case $name gives what is marked, and no more',
  async ({ name, text, launch }) => {
    const { diagnostics, device } = await run(source(name, text, launch, { check: true }));
    expect(disagreements(marksIn(text), diagnostics)).toEqual([]);
    expect(device.kind).toBe('sim');
  },
);

describe('a finding', () => {
  const ints = (length) => ({ type: 'i32', shape: [length] });
  const check = (body, step, rest = {}) =>
    run(
      source(
        'k.cu',
        `__global__ void k(int *out) {\n${body}\n}`,
        {
          buffers: { out: ints(64) },
          steps: [step].flat().map((each) => ({ kernel: 'k', ...each })),
        },
        { check: true, ...rest },
      ),
    );

  test('is data, with both sides', async () => {
    const body = `__shared__ float2 tile[4][16];
      tile[threadIdx.y][threadIdx.x].y = 1;
      if (threadIdx.y == 3 && blockIdx.x == 1) out[threadIdx.x] = tile[1][threadIdx.x].y;`;
    const { outcome, diagnostics } = await check(body, [
      { groups: [1], threads: [16, 4] },
      { groups: [2], threads: [16, 4] },
    ]);
    const at = (thread) => ({ launch: 1, block: [1, 0, 0], thread });
    expect(outcome).toBe('ok');
    expect(diagnostics).toMatchObject([
      {
        ...{ severity: 'error', code: 'race', file: 'k.cu', line: 4, related: [{ line: 3 }] },
        finding: {
          ...{ kernel: 'k', variable: 'tile', index: '[1][0].y', more: 15 },
          advice: 'Add __syncthreads() after line 3.',
          sides: [
            { line: 4, action: 'reads tile[1][0].y', moment: at([0, 3, 0]) },
            { line: 3, action: 'writes tile[1][0].y', moment: at([0, 1, 0]) },
          ],
        },
      },
    ]);
  });

  test('does not advise a barrier inside an if', async () => {
    const body = `for (int by = 32; by > 0; by /= 2) {
        int other = threadIdx.x < by ? out[threadIdx.x + by] : 0;
        if (threadIdx.x < by) out[threadIdx.x] += other;
      }`;
    const { diagnostics } = await check(body, { groups: [1], threads: [64] });
    expect(diagnostics[0].finding.advice).toMatch(/after line 4.* outside any if/);
  });

  test('advises a barrier for a reduction that has none', async () => {
    const body = `for (int by = 32; by > 0; by /= 2)
        if (threadIdx.x < by) out[threadIdx.x] += out[threadIdx.x + by];`;
    const { diagnostics } = await check(body, { groups: [1], threads: [64] });
    expect(diagnostics[0].finding.advice).toMatch(/end the pass with __syncwarp\(\), outside/);
  });

  test('stands for a million threads, and the run goes on', async () => {
    const body = 'out[blockIdx.x * blockDim.x + threadIdx.x] = 7;';
    const { outcome, diagnostics, buffers } = await check(body, { groups: [4096], threads: [256] });
    expect(diagnostics).toMatchObject([{ code: 'out-of-bounds', finding: { more: 2 ** 20 - 65 } }]);
    expect([outcome, buffers.out.values[63]]).toEqual(['ok', 7]);
  });

  test('outlasts a kernel that never ends', async () => {
    const body = '*out = threadIdx.x;\nwhile (atomicAdd(out + 1, 0) == 0) {}';
    const { outcome, diagnostics } = await withEnoughTime(
      (timeout) => check(body, { groups: [1], threads: [2] }, { timeout }),
      (result) => result.diagnostics.length > 1,
    );
    expect([outcome, ...diagnostics.map(({ code }) => code)]).toEqual([
      'timeout',
      'race',
      'timeout',
    ]);
  });

  test('is not made of one launch and the next', async () => {
    const step = { groups: [2], threads: [32] };
    const body = 'out[(32 * blockIdx.x + threadIdx.x) ^ (gridDim.x * blockDim.x - 1)]++;';
    expect((await check(body, [step, { groups: [1], threads: [64] }, step])).diagnostics).toEqual(
      [],
    );
  });

  test('is made of a buffer that is passed as both input and output', async () => {
    const text =
      '__global__ void k(const int *in, int *out) { out[threadIdx.x] = in[63 - threadIdx.x]; }';
    const steps = [{ kernel: 'k', groups: [1], threads: [64], args: { in: 'out' } }];
    const { diagnostics } = await run(
      source('k.cu', text, { buffers: { out: ints(64) }, steps }, { check: true }),
    );
    expect(diagnostics).toMatchObject([{ code: 'race' }]);
  });
});

test('PTX from before barriers kept their flags is checked as if they had both', async () => {
  const { cases, build } = checkCases('opencl.cl');
  const { code } = await run(build);
  const debugPtx = code.debugPtx.replace(/^.*%fences.*$/gm, '');
  const check = simulatorFor('wasm', { ...code, debugPtx });
  const codesOf = async (name) =>
    (await check(cases.find(({ kernel }) => kernel === name).request)).diagnostics.map(
      ({ code }) => code,
    );
  expect(await codesOf('local_fence_for_global_memory')).toEqual([]);
  expect(await codesOf('no_barrier')).toEqual(['race']);
});

test('run --check prints both lines and exits 1, or exits 0 when all is well', async () => {
  const [racy, clean] = await Promise.all(
    ['reverse.cl', 'clean-reverse.cu'].map((name) =>
      lanewise(['run', caseNamed(name).path, '--check']),
    ),
  );
  expect(racy.stdout + racy.stderr).toMatch(/reverse\.cl:5.*reads tile\[\d+\][^]*reverse\.cl:4/);
  expect([racy.status, clean.status]).toEqual([1, 0]);
});

test('POST /api/run with check takes the simulator', async ({ onTestFinished }) => {
  const server = await startServer();
  onTestFinished(() => server.stop());
  const { name, text, launch } = caseNamed('early-return.cl');
  const response = await fetch(`${server.url}/api/run`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(source(name, text, launch, { check: true })),
  });
  expect(await response.json()).toMatchObject({
    device: { kind: 'sim' },
    diagnostics: [{ code: 'barrier-divergence', line: 6 }],
  });
});
