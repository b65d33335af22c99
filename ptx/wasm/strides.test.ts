import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulatorFor } from '../testing/simulate.ts';

const HEADER = '.version 8.0\n.target sm_80\n.address_size 64\n';
const SIZE = 4096;
const signed = (value) => BigInt.asIntN(32, value);

// Ways from the 32-bit %i and %y to a 64-bit byte offset, and what each means.
const OFFSETS = [
  ['cvt.s64.s32 %o, %i;', (i) => signed(i)],
  ['cvt.u64.u32 %o, %i;', (i) => i],
  ['mul.wide.s32 %o, %i, 4;', (i) => 4n * signed(i)],
  ['cvt.s64.s32 %o, %i; shl.b64 %o, %o, 4;', (i) => 16n * signed(i)],
  ['mul.lo.s32 %i, %i, %y; cvt.s64.s32 %o, %i;', (i, y) => signed(i * y)],
  ['shr.s32 %i, %i, 6; mul.wide.s32 %o, %i, 16;', (i) => 16n * (signed(i) >> 6n)],
  ['and.b32 %i, %i, 1008; cvt.u64.u32 %o, %i;', (i) => i & 1008n],
  ['sub.s32 %i, 2048, %i; cvt.s64.s32 %o, %i;', (i) => signed(2048n - i)],
];
const WIDTHS = [
  [1, 'u8', '%v0'],
  [2, 'u16', '%v0'],
  [4, 'u32', '%v0'],
  [8, 'v2.u32', '{%v0, %v1}'],
  [16, 'v4.u32', '{%v0, %v1, %v2, %v3}'],
];

/** Each thread copies between its own 16 bytes of `own` and its offset in `data`, in a block of its own. */
const kernel = (offset, [, type, value], isStore) => `${HEADER}
.entry k(.param .u64 data, .param .u64 own, .param .u32 a, .param .u32 b, .param .u32 c) {
  .reg .b32 %x, %y, %i, %t, %k, %v<4>; .reg .b64 %o, %data, %own; .reg .pred %p;
  mov.u32 %x, %tid.x; mov.u32 %y, %tid.y; mov.u32 %t, %ntid.x; mad.lo.s32 %t, %y, %t, %x;
  ld.param.u32 %i, [c]; ld.param.u32 %k, [a]; mad.lo.s32 %i, %x, %k, %i;
  ld.param.u32 %k, [b]; mad.lo.s32 %i, %y, %k, %i;
  setp.eq.u32 %p, %t, 1000; @%p bra end;
  ${offset}
  ld.param.u64 %data, [data]; add.s64 %data, %data, %o;
  ld.param.u64 %own, [own]; mad.wide.u32 %own, %t, 16, %own;
  ld.global.${type} ${value}, [${isStore ? '%own' : '%data'}];
  st.global.${type} [${isStore ? '%data' : '%own'}], ${value};
  end: ret;
}`;

const pattern = (length, factor) => Uint8Array.from({ length }, (_, i) => (i * factor) % 251);

/** The two buffers afterwards, or undefined for a fault. */
function expected(offsetOf, bytes, isStore, { threads: [width, height], a, b, c }) {
  const [data, own] = [pattern(SIZE, 7), pattern(16 * width * height, 3)];
  for (let thread = 0; thread < width * height; thread++) {
    const [x, y] = [thread % width, Math.floor(thread / width)].map(BigInt);
    const index = BigInt.asUintN(32, x * BigInt(a) + y * BigInt(b) + BigInt(c));
    const at = Number(offsetOf(index, y));
    if (at < 0 || at + bytes > SIZE || at % bytes !== 0) return undefined;
    if (isStore) data.set(own.subarray(16 * thread, 16 * thread + bytes), at);
    else own.set(data.subarray(at, at + bytes), 16 * thread);
  }
  return [data, own];
}

const usual = fc.constantFrom(0, 1, 2, 4, 8, 16, 32, 64);
const step = fc.oneof(
  { arbitrary: usual, weight: 8 },
  {
    arbitrary: fc.constantFrom(-4, -16, 2 ** 26, 2 ** 28, 2 ** 30, 2 ** 31, 0x11111112),
    weight: 1,
  },
);
const launches = fc.record({
  threads: fc.constantFrom([32, 1], [64, 1], [16, 4], [8, 8], [40, 1], [1, 32]),
  a: step,
  b: step,
  c: fc.oneof(usual, usual, fc.constantFrom(-4, -64, 960, 2048, SIZE - 128, SIZE - 124)),
});

// Lanes 0 and 15 of this one are 14 bytes apart, and those between are far outside.
const examples = [{ threads: [16, 4], a: 0x11111112, b: 0, c: 0 }];

test.each(OFFSETS)('an access reaches the right bytes, or faults, after %s', async (code, of) => {
  const run = simulatorFor('wasm', undefined, { recyclesMemory: true });
  const outcomes = new Set();
  for (const [width, isStore] of WIDTHS.flatMap((each) => [
    [each, false],
    [each, true],
  ])) {
    const files = [{ name: 'k.ptx', text: kernel(code, width, isStore) }];
    for (const { threads, ...steps } of fc.sample(launches, {
      seed: width[0],
      numRuns: 15,
      examples,
    })) {
      const buffers = {
        data: { type: 'u8', shape: [SIZE], fill: 'i * 7 % 251' },
        own: { type: 'u8', shape: [16 * threads[0] * threads[1]], fill: 'i * 3 % 251' },
      };
      const args = Object.fromEntries(Object.entries(steps).map(([key, n]) => [key, n | 0]));
      const launch = { buffers, steps: [{ kernel: 'k', groups: [1], threads, args }] };
      const result = await run({ files, launch });
      const wanted = expected(of, width[0], isStore, { threads, ...steps });
      const what = JSON.stringify([width, isStore, threads, steps, result.diagnostics]);
      expect(result.outcome, what).toBe(wanted ? 'ok' : 'fault');
      for (const [index, bytes] of (wanted ?? []).entries())
        expect(Buffer.compare(result.buffers[index].bytes, bytes), what).toBe(0);
      outcomes.add(result.outcome);
    }
  }
  expect(outcomes).toContain('ok');
});

test.each([
  [0, 'ok'],
  [-4, 'fault'],
  [4, 'fault'],
])('a row of shared memory that starts at byte %i is %s', async (start, outcome) => {
  const text = `${HEADER}.entry k() {
    .reg .b32 %x, %at; .shared .align 4 .b8 tile[128];
    mov.u32 %x, %tid.x; mov.u32 %at, tile; mad.lo.s32 %at, %x, 4, %at; st.shared.u32 [%at+${start}], %x; ret;
  }`;
  const launch = { steps: [{ kernel: 'k', groups: [1], threads: [32] }] };
  const result = await simulatorFor('wasm')({ files: [{ name: 'k.ptx', text }], launch });
  expect(result.outcome).toBe(outcome);
});
