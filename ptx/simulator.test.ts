import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulatorFor } from './testing/simulate.ts';

const HEADER = '.version 8.0\n.target sm_80\n.address_size 64\n';
// Its one label is at the end, so that no change to a word can make it loop.
const BODY = `
.global .align 4 .u32 table [ 2 ] = { 5 , 6 } ;
.func ( .param .b32 r ) twice ( .param .b32 x ) {
  .reg .b32 %t ; ld .param .b32 %t , [ x ] ; shl .b32 %t , %t , 1 ; st .param .b32 [ r ] , %t ; ret ;
}
.entry k ( .param .u64 out ) {
  .reg .b32 %r < 4 > ; .reg .b64 %d < 3 > ; .reg .pred %p ; .reg .f32 %f ;
  .shared .align 8 .b8 tile [ 256 ] ; .local .b32 own ;
  ld .param .u64 %d0 , [ out ] ; cvta .to .global .u64 %d0 , %d0 ; mov .u32 %r0 , %tid.x ;
  mad .wide .u32 %d1 , %r0 , 4 , %d0 ; cvt .rn .f32 .u32 %f , %r0 ; fma .rz .f32 %f , %f , %f , 0f3F800000 ;
  st .shared .v2 .b32 [ tile + 8 ] , { %r0 , %f } ; bar .sync 0 ; st .local .b32 [ own ] , %r0 ;
  shfl .sync .bfly .b32 %r1 | %p , %r0 , 1 , 31 , -1 ; atom .global .add .u32 %r2 , [ table + 4 ] , %r1 ;
  { .param .b32 a ; .param .b32 b ; st .param .b32 [ a ] , %r1 ; call ( b ) , twice , ( a ) ; ld .param .b32 %r3 , [ b ] ; }
  setp .gt .u32 %p , %r0 , 3 ; @ %p bra end ; st .global .u32 [ %d1 ] , %r3 ;
  end: ret ;
}`;
const WORDS = BODY.trim().split(/ +/);
const launch = {
  buffers: { out: { type: 'u32', shape: [4], expect: [2, 0, 6, 4] } },
  steps: [{ kernel: 'k', groups: [1], threads: [32] }],
};

test.each([
  ['interpreter', 500],
  ['wasm', 150],
])(
  'on the %s tier, PTX with wrong words runs or is refused with a reason',
  async (tier, numRuns) => {
    const run = (words) =>
      simulatorFor(tier)({ files: [{ name: 'k.ptx', text: HEADER + words.join(' ') }], launch });
    expect((await run(WORDS)).outcome).toBe('ok');

    // A word of the same kind usually gets past the parser, and so reaches the decoder.
    const kind = (word) =>
      /^[.%]|^[-\d]|^\w/.exec(word)?.[0].replace(/[-\d]/, '0').replace(/[a-z]/, 'a');
    const places = WORDS.flatMap((word, at) => (kind(word) && word !== 'end:' ? [at] : []));
    const others = [
      '',
      '4294967296',
      '99999999999',
      '0',
      '.b128',
      '.f16x2',
      '.v4',
      '.s8',
      '%clock64',
    ];
    const change = fc.constantFrom(...places).chain((at) => {
      const alike = [...new Set([...WORDS, ...others])].filter(
        (word) => word !== 'end:' && (word === '' || kind(word) === kind(WORDS[at])),
      );
      return fc.tuple(fc.constant(at), fc.constantFrom(...alike));
    });
    await fc.assert(
      fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 2 }), async (changes) => {
        const { outcome, diagnostics } = await run(
          changes.reduce((words, [at, word]) => words.with(at, word), WORDS),
        );
        const error = diagnostics.find(({ severity }) => severity === 'error');
        expect(outcome, error?.message).not.toBe('host-error');
        if (outcome === 'compile-error') expect(error.line).toBeGreaterThan(0);
      }),
      { numRuns },
    );
  },
);
