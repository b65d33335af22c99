import { describe, expect, test } from 'vitest';
import { findToolchain } from '../server/toolchain/toolchain.ts';
import { launchFor, REFERENCES } from './kernels/references.ts';
import { casesIn } from './testing/files.ts';
import { firstError, source, useHost } from './testing/host.ts';
import { thorough } from './testing/thorough.ts';

const run = useHost(() => ({ toolchain: { ...findToolchain(), cudaToolkits: [] } }));

/** The end of numerics.cu needs NVIDIA's half types and its rarer maths. */
const withoutNvidias = (text) =>
  text.replace(/#include <cuda_\w+16.h>|template <\w+ \w+>\s+__device__ \w+ maths[^]*/g, '');

describe('on a host with no NVIDIA compiler', () => {
  test.each(casesIn('e2e/cases', '.cu'))(
    '$name runs, and says who compiled it',
    async ({ name, text, launch }) => {
      const { outcome, diagnostics } = await run(source(name, text, launch));
      expect(diagnostics).toMatchObject([
        { severity: 'note', message: expect.stringContaining('clang') },
      ]);
      expect(outcome).toBe('ok');
    },
  );

  const kernels = casesIn('e2e/kernels', '.cu')
    .filter(({ name }) => name !== 'libraries.cu')
    .flatMap(({ name, text }) =>
      REFERENCES[name].map((reference) => ({ name, text: withoutNvidias(text), ...reference })),
    )
    .filter(({ kernel }) => !/^half|Maths$/.test(kernel));
  thorough.each(kernels)(
    '$kernel agrees with its reference',
    async ({ name, text, ...reference }) => {
      expect(firstError(await run(source(name, text, launchFor(reference))))).toBeUndefined();
    },
  );

  test('templates, symbols, structs, printf and assert work', async () => {
    const text = `#include <cuda_runtime.h>
      #include <stdio.h>
      __constant__ float table[2];
      struct S { int a; float2 b; };
      template <int N> __global__ void k(S s) {
        printf("%d %g %g\\n", N + s.a, s.b.y * table[1], pow(sqrt(16), 1.5f));
        assert(threadIdx.x > 0);
      }`;
    const result = await run(
      source('k.cu', text, {
        buffers: { t: { type: 'f32', shape: [2], fill: [0, 3] } },
        symbols: { table: 't' },
        steps: [
          { kernel: 'k<5>', groups: [1], threads: [1], args: { s: { a: 1, b: { x: 0, y: 2 } } } },
        ],
      }),
    );
    expect(firstError(result)).toMatchObject({ code: 'assert', file: 'k.cu', line: 7 });
    expect(result).toMatchObject({ outcome: 'fault', stdout: '6 6 8\n' });
  });

  test("NVIDIA's libraries and flags are refused with the reason", async () => {
    const { outcome, diagnostics } = await run(source('k.cu', '#include <cuda_fp16.h>\n'));
    expect(outcome).toBe('compile-error');
    expect(diagnostics).toMatchObject([
      { line: 1 },
      { message: expect.stringContaining('no NVIDIA compiler') },
    ]);
    const flagged = await run(
      source('k.cu', '__global__ void k() {}', undefined, { flags: ['--maxrregcount=32'] }),
    );
    expect(firstError(flagged).message).toContain('clang, which has no --maxrregcount');
  });
});
