/**
 * Each case is PTX, the types of its result and operands, and the same thing in C++ over a, b and c.
 * PTX that is only an opcode takes the operands in order.
 */
export const CASES = [];

function add(ptx, types, expression, options = {}) {
  const [result, ...operands] = types.split(' ');
  CASES.push({
    ptx,
    result,
    operands,
    expression,
    mode: /\.r([nzmp])i?\./.exec(ptx)?.[1] ?? 'n',
    ...options,
  });
}

const INTEGERS = ['s16', 'u16', 's32', 'u32', 's64', 'u64'];
const MODES = ['rn', 'rz', 'rm', 'rp'];
const RELATIONS = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

for (const t of INTEGERS) {
  const [width, signed] = [Number(t.slice(1)), t[0] === 's'];
  const [two, three, big] = [`${t} ${t} ${t}`, `${t} ${t} ${t} ${t}`, signed ? 'wide' : 'uwide'];
  add(`add.${t}`, two, 'wide(a) + b');
  add(`sub.${t}`, two, 'wide(a) - b');
  add(`mul.lo.${t}`, two, `${big}(a) * b`);
  add(`mul.hi.${t}`, two, `${big}(a) * b >> ${width}`);
  add(`mad.lo.${t}`, three, `${big}(a) * b + c`);
  add(`mad.hi.${t}`, three, `(${big}(a) * b >> ${width}) + c`);
  add(`div.${t}`, two, 'b ? wide(a) / b : -1');
  add(`rem.${t}`, two, 'b ? wide(a) % b : -1');
  add(`min.${t}`, two, 'std::min(a, b)');
  add(`max.${t}`, two, 'std::max(a, b)');
  add(`sad.${t}`, three, 'c + (a < b ? wide(b) - a : wide(a) - b)');
  add(`shr.${t}`, `${t} ${t} u32`, 'wide(a) >> std::min(b, 100u)');
  for (const [name, operator] of Object.entries(RELATIONS))
    add(`setp.${name}.${t}`, `pred ${t} ${t}`, `a ${operator} b`);
  if (signed) add(`abs.${t}`, `${t} ${t}`, 'a < 0 ? -wide(a) : a');
  if (signed) add(`neg.${t}`, `${t} ${t}`, '-wide(a)');
  if (width < 64) {
    const doubled = `${t[0]}${2 * width}`;
    add(`mul.wide.${t}`, `${doubled} ${t} ${t}`, 'wide(a) * b');
    add(`mul.wide.${t} d, a, 8`, `${doubled} ${t}`, 'wide(a) * 8');
    add(`mad.wide.${t}`, `${doubled} ${t} ${t} ${doubled}`, 'wide(a) * b + c');
  }
  if (width > 16) {
    const [position, length] = ['int(b & 255)', 'int(c & 255)'];
    const fill = signed
      ? `(${length} ? a >> std::min(${position} + ${length} - 1, ${width - 1}) : 0)`
      : '0';
    add(
      `bfe.${t}`,
      `${t} ${t} u32 u32`,
      `bitwise(${width}, [&](int i) { return i < ${length} && ${position} + i < ${width} ? a >> (${position} + i) : ${fill}; })`,
    );
    const top = `63 - __builtin_clzll(a < 0 ? ~a : a)`;
    add(`bfind.${t}`, `u32 ${t}`, `(a < 0 ? ~a : a) ? ${top} : -1`);
    add(`bfind.shiftamt.${t}`, `u32 ${t}`, `(a < 0 ? ~a : a) ? ${width - 1} - (${top}) : -1`);
  }
  for (const other of [...INTEGERS, 's8', 'u8']) {
    add(`cvt.${other}.${t}`, `${other} ${t}`, 'a');
    add(`cvt.sat.${other}.${t}`, `${other} ${t}`, `clamped<${other}>(wide(a))`);
  }
  for (const f of ['f16', 'f32', 'f64']) {
    for (const mode of MODES) {
      const forNaN = f === 'f64' || width === 64 ? `${t}(u64(1) << ${width - 1})` : `${t}(0)`;
      add(`cvt.${mode}.${f}.${t}`, `${f} ${t}`, 'real(a)');
      add(
        `cvt.${mode}i.${t}.${f}`,
        `${t} ${f}`,
        `a != a ? ${forNaN} : clamped<${t}>(std::rint(real(a)))`,
      );
    }
  }
}

for (const width of [16, 32, 64]) {
  const [b, u] = [`b${width}`, `u${width}`];
  for (const [name, operator] of Object.entries({ and: '&', or: '|', xor: '^' }))
    add(`${name}.${b}`, `${u} ${u} ${u}`, `a ${operator} b`);
  add(`not.${b}`, `${u} ${u}`, '~a');
  add(`cnot.${b}`, `${u} ${u}`, '!a');
  add(`shl.${b}`, `${u} ${u} u32`, 'b < 64 ? u64(a) << b : 0');
  for (const count of [0, 5, 32, 40])
    add(`shl.${b} d, a, ${count}`, `${u} ${u}`, `u64(a) << ${count}`);
  add(`selp.${b}`, `${u} ${u} ${u} pred`, 'c ? a : b');
  add(`slct.${b}.f32`, `${u} ${u} ${u} f32`, 'c >= 0 ? a : b');
  if (width === 16) continue;
  add(`popc.${b}`, `u32 ${u}`, '__builtin_popcountll(a)');
  add(`clz.${b}`, `u32 ${u}`, `a ? __builtin_clzll(a) - ${64 - width} : ${width}`);
  add(
    `brev.${b}`,
    `${u} ${u}`,
    `bitwise(${width}, [&](int i) { return a >> (${width - 1} - i); })`,
  );
  add(
    `bfi.${b} d, a, b, c, 9`,
    `${u} ${u} ${u} u32`,
    `bitwise(${width}, [&](int i) { int at = i - (c & 255); return at >= 0 && at < 9 ? a >> at : b >> i; })`,
  );
}

const U3 = 'u32 u32 u32 u32';
const HALVES =
  '{ .reg .b32 al, ah, bl, bh, cl, ch; mov.b64 {al, ah}, a; mov.b64 {bl, bh}, b; mov.b64 {cl, ch}, c;';
const chain = (steps, expression) =>
  add(`${HALVES} ${steps} mov.b64 d, {cl, ch}; }`, 'u64 u64 u64 u64', expression);
chain('add.cc.u32 cl, al, bl; addc.cc.u32 cl, ah, bh; addc.u32 ch, 0, 0;', '(uwide(a) + b) >> 32');
chain('sub.cc.u32 cl, al, bl; subc.cc.u32 cl, ah, bh; subc.u32 ch, 0, 0;', '(uwide(a) - b) >> 32');
chain('mad.lo.cc.u32 cl, al, bl, cl; madc.hi.u32 ch, al, bl, ch;', 'u64(u32(a)) * u32(b) + c');
add('add.sat.s32', 's32 s32 s32', 'clamped<s32>(wide(a) + b)');
add('sub.sat.s32', 's32 s32 s32', 'clamped<s32>(wide(a) - b)');
add('mul24.hi.s32', 's32 s32 s32', 's64(s32(u32(a) << 8) >> 8) * (s32(u32(b) << 8) >> 8) >> 16');
add('mad24.lo.u32', U3, '(a & 0xffffff) * (b & 0xffffff) + c');
add(
  'dp4a.s32.u32',
  U3,
  'c + s8(a) * u8(b) + s8(a >> 8) * u8(b >> 8) + s8(a >> 16) * u8(b >> 16) + s8(a >> 24) * u8(b >> 24)',
);
add('dp2a.hi.u32.s32', U3, 'c + u16(a) * s8(b >> 16) + u16(a >> 16) * s8(b >> 24)');
const APART = (shift) => `std::abs(u8(a >> ${shift}) - u8(b >> ${shift}))`;
add(
  'vabsdiff4.u32.u32.u32',
  U3,
  [0, 8, 16, 24].map((at) => `u32(${APART(at)}) << ${at}`).join(' | '),
);
add('vabsdiff4.u32.u32.u32.add', U3, ['c', ...[0, 8, 16, 24].map(APART)].join(' + '));
add('lop3.b32 d, a, b, c, 0x1A', U3, '((a & b) | c) ^ a');
add('shf.l.wrap.b32', U3, '(u64(b) << 32 | a) << (c & 31) >> 32');
add('shf.r.clamp.b32', U3, '(u64(b) << 32 | a) >> std::min(c, 32u)');
add(
  'prmt.b32',
  U3,
  'bitwise(32, [&](int i) { int s = c >> (i / 8 * 4); return (u64(b) << 32 | a) >> ((s & 7) * 8 + (s & 8 ? 7 : i % 8)); })',
);
add('bmsk.clamp.b32', 'u32 u32 u32', 'bitwise(32, [&](u32 i) { return i >= a && i - a < b; })');
add(
  'szext.wrap.s32',
  's32 s32 u32',
  'b & 31 ? s32(u32(a) << (32 - (b & 31))) >> (32 - (b & 31)) : 0',
);
add('fns.b32 d, a, 0, 2', 'u32 u32', '__builtin_ffs(a & (a - 1)) - 1');
add('setp.lo.xor.u32 d, a, b, !c', 'pred u32 u32 pred', '(a < b) != !c');
add('set.gt.f32.s32', 'f32 s32 s32', 'a > b');

for (const f of ['f32', 'f64']) {
  const [one, two, three] = [2, 3, 4].map((count) => Array(count).fill(f).join(' '));
  for (const mode of MODES) {
    for (const [name, operator] of Object.entries({ add: '+', sub: '-', mul: '*', div: '/' }))
      add(`${name}.${mode}.${f}`, two, `a ${operator} b`);
    add(`fma.${mode}.${f}`, three, 'std::fma(a, b, c)');
    add(`sqrt.${mode}.${f}`, one, 'std::sqrt(a)');
    add(`rcp.${mode}.${f}`, one, '1 / a');
    add(`cvt.${mode}i.${f}.${f}`, one, 'std::rint(a)');
    for (const narrower of ['bf16', 'f16', ...(f === 'f64' ? ['f32'] : [])])
      add(`cvt.${mode}.${narrower}.${f}`, `${narrower} ${f}`, 'a');
  }
  add(`min.${f}`, two, 'least(a, b)');
  add(`max.${f}`, two, '-least(-a, -b)');
  add(`abs.${f}`, one, 'std::fabs(a)', { anyNaN: true });
  add(`neg.${f}`, one, '-a', { anyNaN: true });
  add(`copysign.${f}`, two, 'std::copysign(b, a)', { anyNaN: true });
  for (const [name, operator] of Object.entries(RELATIONS)) {
    add(`setp.${name}.${f}`, `pred ${f} ${f}`, `!std::isunordered(a, b) && a ${operator} b`);
    add(`setp.${name}u.${f}`, `pred ${f} ${f}`, `std::isunordered(a, b) || a ${operator} b`);
  }
  add(`setp.nan.${f}`, `pred ${f} ${f}`, 'std::isunordered(a, b)');
  const classes = {
    finite: 'std::isfinite(a)',
    infinite: 'std::isinf(a)',
    notanumber: 'a != a',
    subnormal: 'std::fpclassify(a) == FP_SUBNORMAL',
  };
  for (const [name, test] of Object.entries(classes)) add(`testp.${name}.${f}`, `pred ${f}`, test);
}
add('cvt.f64.f32', 'f64 f32', 'a');
add('cvt.f32.f16', 'f32 f16', 'a');
add('cvt.sat.f32.f32', 'f32 f32', 'sat(a)');
add('add.ftz.f32', 'f32 f32 f32', 'ftz(ftz(a) + ftz(b))');
add('fma.rn.ftz.sat.f32', 'f32 f32 f32 f32', 'sat(ftz(std::fma(ftz(a), ftz(b), ftz(c))))');
add('min.NaN.f32', 'f32 f32 f32', 'std::isunordered(a, b) ? NAN : least(a, b)');
add('cvt.rn.f16x2.f32', 'u32 f32 f32', 'to_f16(a) << 16 | to_f16(b)');
add(
  'add.f16x2',
  'u32 u32 u32',
  'to_f16(from_f16(a >> 16) + from_f16(b >> 16)) << 16 | to_f16(from_f16(a) + from_f16(b))',
);
for (const f of ['f16', 'bf16']) {
  add(`mul.rn.${f}`, `${f} ${f} ${f}`, 'a * b');
  add(`fma.rn.${f}`, `${f} ${f} ${f} ${f}`, 'fusedSticky(a, b, c)');
  add(`max.${f}`, `${f} ${f} ${f}`, '-least(-a, -b)');
  add(`setp.ltu.${f}`, `pred ${f} ${f}`, '!(a >= b)');
}

// One unit in the last place is well inside the error that the ISA allows each of these.
const APPROXIMATE = {
  sin: 'std::sin',
  cos: 'std::cos',
  tanh: 'std::tanh',
  lg2: 'std::log2',
  ex2: 'std::exp2',
  rsqrt: '1 / std::sqrt',
  rcp: '1 / ',
};
for (const [name, call] of Object.entries(APPROXIMATE))
  add(`${name}.approx.f32`, 'f32 f32', `${call}(real(a))`, { ulps: 1n });
