import fc from 'fast-check';
import { FUNCTIONS } from '../../core/expression/operators.ts';

/** Playgrounds that use all of the launch format, with text that would break a careless export. */

const AWKWARD = {
  title: 'coding: none */ """ </title></script><b>x</b> \\',
  notes: 'first ??/\n#error second\rraise SystemExit(3)\u2028throw 1 <!-- ${x} `',
};
const AWKWARD_COMMENT = '// )CL" """ \'\'\' `${x}` </script> <!-- \\n é ✓';

/** For kernels `advance(bodies, table, p)` and `mix(class, next, by)`, which all three languages have. */
const LAUNCH = {
  constants: { half: 'n / 2', n: 'rows(table)', lambda: 0.25, unused: 1, größe: 'len(class)' },
  defines: { Range: 4, SCALE: 1.5 },
  buffers: {
    table: { type: 'f32', file: 'my table.csv' },
    bodies: {
      type: 'struct',
      shape: ['n'],
      fields: {
        mass: { fill: 'i + 1', expect: 'bodies[i].mass * SCALE + table[i][1] * lambda' },
        id: { fill: '-i', expect: 'bodies.id[i] + 7' },
        marks: { fill: 'row * 10 + col' },
      },
    },
    class: {
      type: 'i32',
      shape: [2, 'Range'],
      fill: 'rand() * 100',
      expect: 'class[row][col] + 4',
    },
    next: { type: 'i32', shape: ['größe'] },
    λ: { type: 'f16', shape: [9], fill: '(rand() - 0.5) * pow(10, i - 6)' },
    big: {
      type: 'u64',
      fill: ['18446744073709551615', 1, 'i'],
      expect: ['0xffffffffffffffff', 1, 2],
    },
    least: { type: 'i64', shape: [1], fill: '-9223372036854775808' },
    odd: {
      type: 'f64',
      fill: ['half', '1 / 0', 'NaN', '-pi'],
      expect: ['odd[0]', 'Infinity', '0 / 0', '-pi'],
    },
    bytes: { type: 'i8', shape: [3], fill: '-127.9 - (i > 1)' },
  },
  steps: [
    {
      kernel: 'advance',
      groups: ['cdiv(n, Range)'],
      threads: ['Range'],
      args: { p: { step: [3, '2 * 2'] } },
    },
    {
      repeat: 3.5,
      steps: [
        {
          repeat: 'iter',
          steps: [
            {
              kernel: 'mix',
              groups: [2],
              threads: ['Range'],
              args: { from: 'class', by: 'iter + 1' },
            },
          ],
          swap: [['class', 'next']],
        },
      ],
    },
  ],
};
const TABLE = { name: 'my table.csv', text: 'x;y\n1,5;2\n3;4,25\n5;6\n' };

export const OPENCL_CASE = {
  ...AWKWARD,
  files: [
    {
      name: "it's all.cl",
      text: `#include "lib/types.h"
        kernel void advance(global Body *bodies, global const float2 *table, Params p) {
          int i = get_global_id(0);
          if (i >= p.n) return;
          bodies[i].mass = bodies[i].mass * SCALE + table[i].y * p.lambda;
          bodies[i].id += p.step.x + p.step.y;
        }`,
    },
    {
      name: 'lib/types.h',
      text: `typedef struct { float mass; char id; short marks[3]; } Body;
        typedef struct { uchar n; float lambda; int2 step; } Params;`,
    },
    {
      name: 'more.cl',
      text: `kernel void mix(global int *from, global int *next, int by) { next[get_global_id(0)] = from[get_global_id(0)] + by; }
        kernel void rest(global long *out, local int *room, global int *none, float3 v, long wide) {
          room[get_local_id(0)] = get_global_id(1); barrier(CLK_LOCAL_MEM_FENCE);
          out[get_global_id(0)] = wide + room[0] + (none == 0) + (long)v.z * FLAG;
        }`,
    },
    TABLE,
  ],
  flags: ['-DFLAG=(1<<4)', '-cl-std=CL1.2'],
  launch: {
    ...LAUNCH,
    buffers: { ...LAUNCH.buffers, out: { type: 'i64', shape: [4] } },
    steps: [
      ...LAUNCH.steps,
      {
        kernel: 'rest',
        global: [2],
        offset: [1, 100],
        args: {
          room: { localBytes: 'Range * 4' },
          none: null,
          v: [1, 2, 3],
          wide: '9007199254740993',
        },
      },
    ],
  },
};

export const WGSL_CASE = {
  ...AWKWARD,
  files: [
    {
      name: 'all.wgsl',
      text: `${AWKWARD_COMMENT}
        @id(3) override SCALE: f32;
        override Range: u32;
        @group(0) @binding(0) var<storage, read_write> bodies: array<Body>;
        @group(0) @binding(4) var<storage> table: array<vec2f>;
        @group(2) @binding(0) var<uniform> p: Params;
        @compute @workgroup_size(Range) fn advance(@builtin(global_invocation_id) id: vec3u) {
          if (id.x >= p.n) { return; }
          bodies[id.x].mass = bodies[id.x].mass * SCALE + table[id.x].y * p.lambda;
          bodies[id.x].id += p.step.x + p.step.y;
        }`,
    },
    {
      name: 'more.wgsl',
      text: `struct Body { mass: f32, id: i32, marks: array<i32, 3> }
        struct Params { n: u32, lambda: f32, step: vec2i }
        @group(1) @binding(0) var<storage> source: array<i32>;
        @group(1) @binding(1) var<storage, read_write> next: array<i32>;
        @group(1) @binding(2) var<uniform> by: i32;
        @compute @workgroup_size(Range) fn mix(@builtin(global_invocation_id) id: vec3u) { next[id.x] = source[id.x] + by; }`,
    },
    TABLE,
  ],
  launch: JSON.parse(JSON.stringify(LAUNCH).replace('"from"', '"source"')),
};

export const CUDA_CASE = {
  ...AWKWARD,
  files: [
    {
      name: 'all.cu',
      text: `#include <cuda_fp16.h>
        #include "lib/types.h"
        #define size 3
        #define n_of(p) p.n
        __constant__ float table_copy[6];
        __device__ float clamp(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
        __global__ void advance(Body *bodies, const float2 *table, Params p) {
          int i = threadIdx.x;
          if (i >= n_of(p)) return;
          bodies[i].mass = bodies[i].mass * SCALE + table[i].y * p.lambda;
          bodies[i].id += p.step.x + p.step.y;
        }
        __global__ void mix(int *from, int *next, int by) { int i = blockIdx.x * Range + threadIdx.x; next[i] = from[i] + by; }
        namespace ops {
        enum class Mode : short { off, on };
        struct View { float *data; bool on; };
        template <typename Real, int N> __global__ void show(View view, Mode mode, Real by, __half h, int *none) {
          extern __shared__ float room[];
          room[0] = table_copy[N] * FLAG;
          if (view.on && mode == Mode::on && !none) view.data[size] = room[0] * by + float(h);
        }
        }
        __global__ void twice(float *out, long long by) { out[0] += by % 2; }
        __global__ void twice(int *out, long long by) { out[0] += by % 2; }`,
    },
    {
      name: 'lib/types.h',
      text: `struct Body { float mass; signed char id; short marks[3]; };
        typedef struct { unsigned char n; float lambda; int2 step; } Params;`,
    },
    TABLE,
  ],
  flags: ['-DFLAG=(1<<4)', '--fmad=false'],
  launch: {
    ...LAUNCH,
    buffers: { ...LAUNCH.buffers, out: { type: 'f32', shape: [4] } },
    symbols: { table_copy: 'table' },
    steps: [
      ...LAUNCH.steps,
      {
        kernel: 'ops::show<double, Range>',
        groups: [1, 2, 3],
        threads: [1],
        sharedBytes: 'n * 4',
        args: { view: { data: 'out', on: 'half' }, mode: 1, by: 'half', h: 0.5, none: null },
      },
      {
        kernel: 'twice(float*, long long)',
        groups: [1],
        threads: [1],
        args: { by: '9007199254740993' },
      },
    ],
  },
};

/** One source, which is written into the program itself. */
export const AWKWARD_CL = `${AWKWARD_COMMENT}\nkernel void rotate(global int *out) { out[0] = sizeof("\\\\n\\"") + '\\n'; }`;

const { expression } = fc.letrec((tie) => {
  const part = tie('expression');
  const small = part.map((text) => `(clamp(${text}, -9, 40) > -99 ? clamp(${text}, -9, 40) : 0)`);
  const leaf = fc.constantFrom(
    ...'i row col 0 1 2 7 0.5 100000 3e9 n D rand() rand() cols(a)'.split(' '),
  );
  const join = (parts, write) => fc.tuple(...parts).map((texts) => write(...texts));
  const operator = (symbols) => fc.constantFrom(...symbols.split(' '));
  return {
    expression: fc.oneof(
      { maxDepth: 3, depthSize: 'xlarge' },
      leaf,
      join([part, operator('+ - * / % < <= == != && ||'), part], (a, op, b) => `(${a} ${op} ${b})`),
      join(
        [leaf, operator('+ - * /'), part, operator('- * / % > && ||'), leaf],
        (...all) => `(${all.join(' ')})`,
      ),
      join([operator('- ! floor round sign abs trunc'), part], (name, a) => `${name}(${a})`),
      join([operator('min max cdiv'), part, part], (name, a, b) => `${name}(${a}, ${b})`),
      join([part, part, part], (test, yes, no) => `(${test} ? ${yes} : ${no})`),
      join([small, operator('& | ^ << >>'), leaf], (a, op, b) => `(~${a} ${op} ${b} % 30)`),
      join(
        [operator('3 col i-2'), leaf, leaf],
        (count, a, b) => `sum(k, ${count}, k * ${a} - ${b})`,
      ),
    ),
  };
});

const BY_HAND = [
  'sum(k, 3, sum(k, k + 1, rand()) + (k == 1 ? rand() : 0)) + rand()',
  'sum(i, 4, i * rand()) + i',
  '(rand() < 0.5 ? rand() : 2) + (rand() < 0.5 || rand() < 0.5) + rand()',
  'sum(k, 70000, k % 3) + 100000 * 100000 + D / 2 + 7 / 2 + (1 / (n - 5) > 9)',
  '-7 % 3 + 2 ** -1 + (1 < 2 < 3) + (i * 2654435761 & 0xffffffff) + round(-2.5) + !!i - -i',
];

/** Buffers whose fills are random expressions, and one for each function. Exact but for the `near` ones. */
export function formulaLaunch(count: number, step) {
  const texts = [...BY_HAND, ...fc.sample(expression, count)];
  const calls = Object.entries(FUNCTIONS).map(
    ([name, { length }]) =>
      `${name}(${['(i - 3) * 0.45', '1.5', '2'].slice(0, length).join(', ')})`,
  );
  const buffers = (prefix, fills) =>
    fills.map((fill, at) => [prefix + at, { type: 'f64', shape: [3, 4], fill }]);
  return {
    constants: { n: 5 },
    defines: { D: 3 },
    buffers: {
      out: { type: 'i32', shape: [1] },
      a: {
        type: 'u8',
        shape: [2, 'n'],
        fill: 'i > 0',
        expect: 'i > 0 && a[i - 1] >= 0 ? a[row][col] : 0',
      },
      ...Object.fromEntries([
        ...buffers('exact', texts),
        ...buffers('near', [...calls, 'min(i, 3, NaN) == 3 ? e : hypot(3, 4, 12)']),
      ]),
    },
    steps: [step],
  };
}
