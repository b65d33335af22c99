import { expect, onTestFinished, test, vi } from 'vitest';
import { Executable } from '../executable.ts';
import { simulatorFor } from '../testing/simulate.ts';

// Lanes leave the loop one by one, so the tier changes while they are apart.
const text = `.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 out, .param .u32 laps) {
  .reg .b32 %x, %n, %sum; .reg .b64 %at; .reg .pred %p;
  mov.u32 %x, %tid.x; ld.param.u32 %n, [laps]; mad.lo.s32 %n, %n, %x, 1; mov.u32 %sum, 0;
  again: add.s32 %sum, %sum, %n; sub.s32 %n, %n, 1; setp.gt.s32 %p, %n, 0; @%p bra again;
  ld.param.u64 %at, [out]; mad.wide.u32 %at, %x, 4, %at; st.global.u32 [%at], %sum; ret;
}`;

test.each([
  [1, 0],
  [100, 1],
])('a small launch of %i laps a thread generates %i modules', async (laps, modules) => {
  const generate = vi.spyOn(Executable.prototype, 'codeOf');
  onTestFinished(() => generate.mockRestore());
  const launch = {
    constants: { laps },
    buffers: { out: { type: 'u32', shape: [64], expect: '(laps * i + 1) * (laps * i + 2) / 2' } },
    steps: [{ kernel: 'k', groups: [1], threads: [64] }],
  };
  const { outcome } = await simulatorFor(undefined)({ files: [{ name: 'k.ptx', text }], launch });
  expect([outcome, generate.mock.calls.length]).toEqual(['ok', modules]);
});
