/** For each kernel here: its input's type, what plain JavaScript says that it should give, and any odd geometry. */

export const N = 300;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
const scrambled = range(N).map((i) => (i * i * 7919 + i * 104729 + 13) % 1009);

export const INPUTS = {
  i32: scrambled.map((value) => value - 500),
  u8: scrambled.map((value) => value % 256),
  // Exact even as halves, and never zero.
  f32: scrambled.map((value) => (value - 504.5) / 256),
  f64: scrambled.map((value) => (value - 504.5) / 256),
};

export interface Reference {
  kernel: string;
  type: keyof typeof INPUTS;
  expect: (input: number[]) => (number | string)[];
  step?: object;
  out?: object;
}

type Expect = Reference['expect'];
const sum: Expect = (a) => [total(a)];
const sorted = (a: number[]): number[] => a.toSorted((x, y) => x - y);
const positives: Expect = (a) => [a.filter((x) => x > 0).length];
const prefixes: Expect = (a) => a.map((_, i) => total(a.slice(0, i)));
const histogram: Expect = (a) => range(16).map((bin) => a.filter((x) => x >> 4 === bin).length);
const reversed: Expect = (a) => a.toReversed();
const squared: Expect = (a) =>
  range(256).map((i) => total(range(16).map((k) => a[(i & ~15) + k]! * a[k * 16 + (i % 16)]!)));
const fibonacci = (k: number): number => Math.round(((1 + Math.sqrt(5)) / 2) ** k / Math.sqrt(5));
const oneBlock = (...threads: number[]): object => ({ groups: [1], threads });

const MATHS: ((x: number) => number)[] = [
  (x) => Math.sin(x * 2 ** 20),
  (x) => Math.cos(x * 2 ** 34),
  ...[Math.tan, Math.exp, (x: number) => Math.log(Math.abs(x)), (x: number) => Math.abs(x) ** x],
  ...[(x: number) => Math.atan2(x, 0.5), (x: number) => Math.asin(x / 4), Math.tanh, Math.cbrt],
  ...[
    (x: number) => Math.hypot(x, 3),
    (x: number) => (x * 64) % 0.75,
    (x: number) => Math.log1p(Math.abs(x)),
  ],
  ...[
    () => 1,
    Math.abs,
    (x: number) => Math.sign(x) * Math.round(Math.abs(x * 8)),
    (x: number) => x * 32,
  ],
  ...[Math.sinh, (x: number) => x, (x: number) => Math.sqrt(Math.abs(x)) / x],
];
const maths: Expect = (a) => a.map((x, i) => MATHS[i % 20]!(x));

const MACHINE: ((value: number) => number)[] = [
  ...[(v: number) => v + 7, (v: number) => v * 3, (v: number) => v ^ 0x55, (v: number) => v >> 1],
  ...[(v: number) => -v, (v: number) => Math.trunc(v / 3), (v: number) => v % 5, (v: number) => v],
];

function collatzSteps(x: number): number {
  return x === 1 ? 0 : 1 + collatzSteps(x % 2 ? 3 * x + 1 : x / 2);
}

function hash(value: number, a: number[]): string {
  const mix = (h: bigint, round: number): bigint =>
    BigInt.asUintN(64, (h ^ (h >> BigInt(29 + (a[round]! % 4)))) * 0x9e3779b97f4a7c15n);
  return String(range(3).reduce(mix, BigInt.asUintN(64, BigInt(value))) % 1000000007000000009n);
}

function editDistance(a: number[]): number[] {
  let above = range(65);
  for (let row = 0; row < 64; row++) {
    const line = [row + 1];
    for (let col = 0; col < 64; col++) {
      line.push(
        Math.min(
          above[col]! + Number(a[row]! % 4 !== a[64 + col]! % 4),
          above[col + 1]! + 1,
          line[col]! + 1,
        ),
      );
    }
    above = line;
  }
  return above.slice(-1);
}

function pull(a: number[], i: number): number {
  const terms = range(N / 4).map((j) => {
    const apart = range(3).map((axis) => a[4 * j + axis]! - a[(i & ~3) + axis]!);
    return ((apart[i % 4] ?? 0) * a[4 * j + 3]!) / (total(apart.map((d) => d * d)) + 0.1) ** 1.5;
  });
  return total(terms);
}

const dft: Expect = (a) =>
  range(256).map((i) =>
    total(
      range(128).map(
        (k) => a[k]! * (i % 2 ? Math.sin : Math.cos)((-2 * Math.PI * k * (i >> 1)) / 128),
      ),
    ),
  );
const loose = { atol: 2e-4, rtol: 1e-4 };

export const REFERENCES: Record<string, Reference[]> = {
  'reductions.cu': [
    { kernel: 'treeSum', type: 'i32', expect: sum, step: { sharedBytes: 256 } },
    { kernel: 'volatileSum', type: 'i32', expect: sum, step: { groups: [2] } },
    { kernel: 'butterflyMax', type: 'i32', expect: (a) => [Math.max(...a)] },
    { kernel: 'reduxMin', type: 'i32', expect: (a) => [Math.min(...a)] },
    { kernel: 'doubleSum', type: 'f64', expect: sum },
    { kernel: 'lastBlockSum', type: 'i32', expect: sum },
    { kernel: 'barrierCounts', type: 'i32', expect: positives },
    { kernel: 'lockedSum', type: 'i32', expect: sum },
    { kernel: 'casFloatMax', type: 'f32', expect: (a) => [Math.max(...a)] },
    { kernel: 'chainedSum', type: 'i32', expect: sum },
    {
      kernel: 'warpScan',
      type: 'i32',
      expect: (a) => a.map((_, i) => total(a.slice(i & ~7, i + 1))),
    },
    { kernel: 'blellochScan', type: 'i32', expect: prefixes, step: oneBlock(256) },
    {
      kernel: 'ballotCompact',
      type: 'i32',
      expect: (a) => a.filter((x) => x > 0),
      step: oneBlock(32),
    },
    {
      kernel: 'shuffleInBranches',
      type: 'i32',
      expect: (a) => a.map((_, i) => (i % 2 ? -2 * a[i - 1]! : 3 + a[i + 1]!)),
    },
    { kernel: 'sharedHistogram', type: 'u8', expect: histogram, out: { type: 'i32' } },
    { kernel: 'matchHistogram', type: 'u8', expect: histogram, out: { type: 'i32' } },
  ],
  'algorithms.cu': [
    { kernel: 'bitonicSort', type: 'i32', expect: sorted, step: oneBlock(512) },
    { kernel: 'oddEvenSort', type: 'i32', expect: sorted, step: oneBlock(150) },
    { kernel: 'rankSort', type: 'i32', expect: sorted },
    {
      kernel: 'recursiveSort',
      type: 'i32',
      expect: (a) => range(30).flatMap((i) => sorted(a.slice(10 * i, 10 * i + 10))),
    },
    {
      kernel: 'functionPointers',
      type: 'i32',
      expect: (a) =>
        a.map((x) => Math.abs(x) % 11).map((x, i) => [-x, x * x, fibonacci(x)][i % 3]!),
    },
    {
      kernel: 'virtualCalls',
      type: 'i32',
      expect: (a) => a.map((x, i) => (x * x) >> (1 - (i % 2))),
    },
    {
      kernel: 'stackMachine',
      type: 'i32',
      expect: (a) =>
        a.map((_, i) => range(6).reduce((v, step) => MACHINE[a[(i + step) % N]! & 7]!(v), 1)),
    },
    { kernel: 'collatz', type: 'i32', expect: (a) => a.map((x) => collatzSteps(Math.abs(x) + 1)) },
    {
      kernel: 'hash64',
      type: 'i32',
      expect: (a) => a.map((x) => hash(x, a)),
      out: { type: 'u64' },
    },
    { kernel: 'distinctByHashing', type: 'i32', expect: (a) => [new Set(a).size] },
    {
      kernel: 'editDistance',
      type: 'u8',
      expect: editDistance,
      out: { type: 'i32' },
      step: oneBlock(64),
    },
    { kernel: 'reversePixels', type: 'u8', expect: (a) => a.map((_, i) => a[i ^ 3]!) },
  ],
  'numerics.cu': [
    {
      kernel: 'haloBlur',
      type: 'f32',
      expect: (a) => a.map((x, i) => ((a[i - 1] ?? x) + 2 * x + (a[i + 1] ?? x)) / 4),
    },
    {
      kernel: 'laplacian',
      type: 'f32',
      expect: (a) =>
        a.map((x, i) =>
          i % 20 > 0 && i % 20 < 19 && i > 20 && i < 280
            ? total([-1, 1, -20, 20].map((d) => a[i + d]! - x))
            : 0,
        ),
      step: { groups: [1, 1, 3], threads: [20, 5] },
    },
    {
      kernel: 'transpose',
      type: 'f32',
      expect: (a) => range(20).flatMap((x) => range(15).map((y) => a[y * 20 + x]!)),
      step: oneBlock(20, 15),
    },
    { kernel: 'registerMatmul', type: 'f32', expect: squared, step: oneBlock(64) },
    { kernel: 'nBody', type: 'f32', expect: (a) => a.map((_, i) => pull(a, i)), out: loose },
    { kernel: 'fft', type: 'f32', expect: dft, step: oneBlock(64), out: loose },
    {
      kernel: 'sparseRows',
      type: 'f32',
      expect: (a) =>
        a.map((_, r) => total(range(r % 40).map((k) => (k + 1) * a[(7 * k + r) % N]!))),
    },
    {
      kernel: 'softmax',
      type: 'f32',
      expect: (a) => a.map((x) => (N * Math.exp(x)) / total(a.map(Math.exp))),
      step: oneBlock(32),
    },
    { kernel: 'singleMaths', type: 'f32', expect: maths },
    { kernel: 'doubleMaths', type: 'f64', expect: maths, out: { rtol: 1e-13, atol: 1e-14 } },
    {
      kernel: 'halfAndBfloat',
      type: 'f32',
      expect: (a) => a.map((x) => 3 * x + 1 + Math.max(6 + x, Math.exp(x)) + x * x + x),
      out: { atol: 0.06 },
    },
  ],
  'libraries.cu': [
    { kernel: 'tileSum', type: 'i32', expect: sum },
    { kernel: 'coalescedCount', type: 'i32', expect: positives },
    { kernel: 'gridReverse', type: 'i32', expect: reversed },
    { kernel: 'cubSum', type: 'f64', expect: sum },
    { kernel: 'cubScan', type: 'i32', expect: prefixes, step: oneBlock(512) },
    { kernel: 'cubRadixSort', type: 'i32', expect: sorted, step: oneBlock(64) },
    { kernel: 'cubMergeSort', type: 'i32', expect: sorted, step: oneBlock(32) },
    { kernel: 'asyncReverse', type: 'i32', expect: reversed, step: oneBlock(320) },
    { kernel: 'barrierReverse', type: 'i32', expect: reversed, step: oneBlock(N) },
    { kernel: 'tensorMatmul', type: 'f32', expect: squared, step: oneBlock(32) },
  ],
};

export function launchFor({ kernel, type, expect, step, out }: Reference): object {
  return {
    constants: { n: N },
    buffers: {
      in: { type, fill: INPUTS[type] },
      out: { type, expect: expect(INPUTS[type]), ...out },
    },
    steps: [{ kernel, groups: [5], threads: [64], ...step }],
  };
}
