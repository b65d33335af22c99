import { describe, expect, test } from 'vitest';
import { resultOf } from '../core/result.ts';
import { simulatorFor } from '../ptx/testing/simulate.ts';
import { casesIn } from './testing/files.ts';
import { firstError, source, useHost } from './testing/host.ts';

const run = useHost();
const onSim = (request) => run({ ...request, device: 'sim' });
const N = 120;

/** PoCL shares neither its built-ins nor its way of running with the simulator. */
async function bothBuildsAndPocl(request) {
  const { code, diagnostics } = await run({
    ...request,
    emitPtx: { defines: {}, kernelNames: [] },
  });
  expect(diagnostics).toEqual([]);
  const results = [
    await run({ ...request, device: 'opencl' }),
    resultOf(await simulatorFor('wasm', code)(request)),
    resultOf(await simulatorFor('wasm', { ...code, ptx: code.debugPtx })(request)),
  ];
  for (const result of results) expect(firstError(result)).toBeUndefined();
  return results;
}

const valuesOf = ({ buffers }) => buffers.out.values;

/** A kernel in which each work-item stores each of these values. */
function storing(type, values, { before = '', step = {}, flags = [] } = {}) {
  const text = `kernel void k(global int *counters, global ${type} *out) {
    size_t i = get_global_id(0) - get_global_offset(0) + get_global_size(0) * (get_global_id(1) - get_global_offset(1));
    ${before}
    ${values.map((value, at) => `out[${at * N} + i] = ${value};`).join('\n')}
  }`;
  const launch = {
    buffers: {
      counters: { type: 'i32', shape: [8] },
      out: { type: { long: 'i64', float: 'f32', double: 'f64' }[type], shape: [values.length, N] },
    },
    steps: [{ kernel: 'k', global: [N], threads: [40], ...step }],
  };
  return source('k.cl', text, launch, { flags });
}

async function expectAgreement(type, values, options, tolerance = 0) {
  const [pocl, ...simulated] = (await bothBuildsAndPocl(storing(type, values, options))).map(
    valuesOf,
  );
  expect(pocl).toHaveLength(values.length * N);
  for (const got of simulated) {
    const differs = (want, at) =>
      String(want) !== String(got[at]) &&
      !(
        tolerance > 0 &&
        Math.abs(Number(got[at]) - Number(want)) <= tolerance * Math.max(1, Math.abs(Number(want)))
      );
    const wrong = new Set(
      pocl.flatMap((want, at) => (differs(want, at) ? values[Math.floor(at / N)] : [])),
    );
    expect([...wrong]).toEqual([]);
  }
}

const calls = (names, args) => names.split(' ').map((name) => `${name}(${args})`);

test.each(casesIn('e2e/cases', '.cl'))('$name runs', async ({ name, text, launch }) => {
  const result = await onSim(source(name, text, launch));
  expect(result).toMatchObject({ outcome: 'ok', device: { kind: 'sim', simulated: true } });
});

describe('built-ins agree with PoCL', () => {
  test.each([
    ['float', 2e-6],
    ['double', 4e-15],
  ])('%s maths', (type, tolerance) =>
    expectAgreement(
      type,
      [
        ...calls(
          'acos acospi asin asinh atan atanh cbrt ceil cos cosh cospi degrees erf erfc exp exp2 exp10 expm1',
          'x',
        ),
        ...calls('fabs floor log1p radians rint round sign sin sinh sinpi tan tanh trunc', 'x'),
        ...calls('acosh lgamma log log2 log10 logb rsqrt sqrt tgamma', 'y'),
        ...calls(
          'atan2 copysign fdim fmax fmin fmod hypot maxmag nextafter pow powr remainder step',
          'y, x',
        ),
        ...calls('fma mad mix smoothstep', 'x, y, x + 1'),
        ...calls('ldexp pown rootn', 'y, 3'),
        ...[
          'fract(y, &z) + z',
          'sincos(y, &z) - z',
          'dot(v, v.wzyx)',
          'length(v)',
          'normalize(v).y',
        ],
        ...['cross(v, v.yzwx).z', 'smoothstep(x - 1, y, v).z', 'clamp(v, -x * x, y).w'],
      ],
      {
        before: `${type} x = (i - 60.5) / 64, y = 1.25 + i / 16.0, z; ${type}4 v = (${type}4)(x, y, 1, -x);`,
      },
      tolerance,
    ),
  );

  test('native and half maths', () =>
    expectAgreement(
      'float',
      ['native', 'half'].flatMap((kind) => [
        ...'sin cos tan exp exp2 exp10 log log2 log10 sqrt rsqrt recip'
          .split(' ')
          .map((name) => `${kind}_${name}(x)`),
        ...[`${kind}_powr(x, x)`, `${kind}_divide(1, x)`, `${kind}_sin((float3)(0, 1, x)).z`],
      ]),
      { before: 'float x = 0.1f + i / 100.0f;' },
      2e-3,
    ));

  test('integers, conversions and vectors', () =>
    expectAgreement(
      'long',
      [
        ...[
          'a, b',
          '(uint)a, (uint)b',
          '(char)a, (char)b',
          '(ushort)a, (ushort)b',
          'c, (long)b',
        ].flatMap((args) =>
          calls('abs_diff add_sat sub_sat hadd rhadd max min mul_hi rotate', args),
        ),
        ...['a', '(uchar)a', 'c'].flatMap((x) => calls('abs clz ctz popcount', x)),
        ...calls('mad_hi mad_sat bitselect select', 'a, b, a ^ 77'),
        ...calls(
          'convert_char_sat convert_ushort_sat convert_int_rte convert_int_rtn convert_long_rtp',
          'a / 7e6f',
        ),
        ...[
          'mad_hi((int2)(a, b), (int2)b, (int2)1).x',
          'upsample((short)a, (ushort)b)',
          'mul24(a >> 9, b >> 9)',
        ],
        ...[
          'shuffle((int4)(a, b, 1, 2), (uint2)(i, 0)).x',
          'any((char4)(a, b, 0, 0))',
          'as_long((int2)(a, b))',
        ],
        '(vstore_half(a / 1e5f, 0, (half *)&bits), vload_half(0, (half *)&bits) + bits)',
      ],
      {
        before: 'int a = i * 2654435761u, b = ~i * 40503u * i; long c = (long)a * b; ushort bits;',
        flags: ['-cl-std=CL3.0'],
      },
    ));

  test('work-item functions, with an offset', () =>
    expectAgreement(
      'long',
      [
        ...[0, 1, 2].flatMap((axis) =>
          calls(
            'get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups get_global_offset',
            axis,
          ),
        ),
        ...calls('get_work_dim get_global_linear_id get_local_linear_id', ''),
      ],
      { step: { global: [12, 10], threads: [4, 5], offset: [7, 1000] }, flags: ['-cl-std=CL3.0'] },
    ));

  test('printf, with vectors', async () => {
    const text = String.raw`kernel void k(float4 f, short2 s) {
      printf("%d %.1v4hlf|%s|%5.2f %v2hd %c %v3hhu %#v2lx %.2v2le\n", 7, f, "hi", f.y, s, 'x', (uchar3)(1, 2, 200), (ulong2)(1, -1), (double2)(0.5, -3));
    }`;
    const steps = [{ kernel: 'k', global: [1], args: { f: [1, -2.5, 3, 4], s: [-1, 2] } }];
    const results = await bothBuildsAndPocl(source('k.cl', text, { steps }));
    expect(results[0].stdout).toContain('7 1.0,-2.5,3.0,4.0|hi|');
    expect(new Set(results.map(({ stdout }) => stdout)).size).toBe(1);
  });

  test('structs, vectors, and local and constant arguments', async () => {
    const text = `typedef struct { char c; float3 v; long n; } S;
    kernel __attribute__((reqd_work_group_size(2 * 4, 1, 1)))
    void k(S s, float3 v, uchar u, local char *a, local float3 *b, constant float3 *table, global float *out) {
      local int own[8];
      int i = get_local_id(0);
      event_t copied = async_work_group_copy(b, (global float3 *)out, 2, 0);
      wait_group_events(1, &copied);
      a[i] = i, own[i] = 10 * i;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      out[i] = s.c + s.v.z + s.n + v.y + u + a[7 - i] + own[i ^ 1] + b[i & 1].y + table[i].z;
    }`;
    const args = {
      s: { c: -3, v: [1, 2, 3], n: 40 },
      v: [4, 5, 6],
      u: 200,
      a: { localBytes: 9 },
      b: { localBytes: 32 },
    };
    const buffers = {
      table: { type: 'f32', shape: [32], fill: 'i * i' },
      out: { type: 'f32', shape: [8], fill: 'i' },
    };
    const request = source('k.cl', text, { buffers, steps: [{ kernel: 'k', groups: [1], args }] });
    const [pocl, ...simulated] = await bothBuildsAndPocl(request);
    for (const result of simulated) expect(valuesOf(result)).toEqual(valuesOf(pocl));
  });
});

describe.each(['2.0', '3.0'])('OpenCL C %s', (version) => {
  const flags = [`-cl-std=CL${version}`];
  const x = (i) => ((i * 37) % 23) - 11;
  const operations = {
    add: (values) => values.reduce((a, b) => a + b, 0),
    min: (values) => Math.min(2 ** 31 - 1, ...values),
    max: (values) => Math.max(-(2 ** 31), ...values),
  };

  test('collectives work in groups that are not whole warps', async () => {
    const span = (from, to) => Array.from({ length: to - from }, (_, at) => x(from + at));
    const cases = ['work_group', 'sub_group'].flatMap((scope) => {
      const bounds = (i) => {
        const group = i - (i % 40);
        if (scope === 'work_group') return [group, group + 40];
        return i % 40 < 32 ? [group, group + 32] : [group + 32, group + 40];
      };
      return [
        ...Object.entries(operations).flatMap(([name, fold]) => [
          [`${scope}_reduce_${name}((double)x)`, (i) => fold(span(...bounds(i)))],
          [`${scope}_scan_inclusive_${name}((long)x)`, (i) => fold(span(bounds(i)[0], i + 1))],
          [`${scope}_scan_exclusive_${name}(x)`, (i) => fold(span(bounds(i)[0], i))],
        ]),
        [`${scope}_broadcast(x, 5)`, (i) => x(bounds(i)[0] + 5)],
        [`!!${scope}_any(i == 35)`, (i) => Number(bounds(i)[0] <= 35 && 35 < bounds(i)[1])],
        [`!!${scope}_all(i < 75)`, (i) => Number(bounds(i)[1] <= 75)],
      ];
    });
    const request = storing(
      'double',
      cases.map(([call]) => call),
      { before: 'int x = (int)(i * 37 % 23) - 11;', flags },
    );
    request.launch.buffers.out.expect = cases.flatMap(([, value]) =>
      Array.from({ length: N }, (_, i) => value(i)),
    );
    expect(firstError(await onSim(request))).toBeUndefined();
  });

  test('C11 atomics count, and make a lock', async () => {
    const before = `global atomic_int *at = (global atomic_int *)counters;
      atomic_fetch_add(at, 2);
      atomic_fetch_max_explicit(at + 1, (int)i, memory_order_relaxed, memory_scope_device);
      for (int seen = atomic_load(at + 2); !atomic_compare_exchange_weak(at + 2, &seen, seen - 1);) {}
      while (atomic_flag_test_and_set((global atomic_flag *)at + 3)) {}
      counters[4] += i;
      atomic_flag_clear((global atomic_flag *)at + 3);
      atom_add((global long *)counters + 3, 1L << 32);`;
    const result = await onSim(storing('long', ['0'], { before, flags }));
    expect(firstError(result)).toBeUndefined();
    expect(result.buffers.counters.values).toEqual([
      2 * N,
      N - 1,
      -N,
      0,
      (N * (N - 1)) / 2,
      0,
      0,
      N,
    ]);
  });
});

test('a local size that is left out divides the global size', async () => {
  const request = storing('long', ['get_local_size(0) * 1000 + get_local_size(1)']);
  request.launch.steps = [{ kernel: 'k', global: [15, 8] }];
  expect(new Set((await onSim(request)).buffers.out.values)).toEqual(new Set([15008]));
});

test('mistakes are located', async () => {
  const launch = {
    buffers: { a: { type: 'i32', shape: [4] } },
    steps: [{ kernel: 'k', global: [5] }],
  };
  const attempt = async (line) => {
    const result = await onSim(
      source('k.cl', `kernel void k(global int *a) {\n${line}\n}`, launch),
    );
    return { outcome: result.outcome, ...firstError(result) };
  };
  expect(await attempt('  a[0] = b;')).toMatchObject({
    outcome: 'compile-error',
    file: 'k.cl',
    line: 2,
    column: 10,
  });
  expect(await attempt('atomic_inc(a + get_global_id(0));')).toMatchObject({
    outcome: 'fault',
    line: 2,
    message: expect.stringMatching(/^Thread 4 .*\ba\b/),
  });
  expect(await attempt('int missing(void); a[0] = missing();')).toMatchObject({
    outcome: 'unsupported',
    line: 2,
    message: expect.stringContaining('missing'),
  });
});

test('images are unsupported', async () => {
  const text =
    'kernel void k(read_only image2d_t a, global float4 *b) {\n*b = read_imagef(a, (int2)0);\n}';
  const result = await onSim(source('k.cl', text));
  expect(result.outcome).toBe('unsupported');
  expect(firstError(result)).toMatchObject({ line: 2, message: expect.stringContaining('images') });
});
