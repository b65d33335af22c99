import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../paths.ts';

/**
 * NVRTC has no C library, though kernels written for nvcc include its headers out of habit.
 * The functions (printf, malloc, assert, the maths) are built in; these supply the rest.
 */

const define = (macros: Record<string, string>): string =>
  Object.entries(macros)
    .map(([name, value]) => `#ifndef ${name}\n#define ${name} ${value}\n#endif`)
    .join('\n');

const inStd = (names: string[]): string =>
  `namespace std {\n${names.map((name) => `using ::${name};`).join('\n')}\n}`;

const STDDEF = [
  define({ NULL: '0' }),
  'typedef decltype((char*)0 - (char*)0) ptrdiff_t;',
  // nvcc has these from the host's sys/types.h.
  'typedef unsigned short ushort;\ntypedef unsigned int uint;\ntypedef unsigned long ulong;',
  inStd(['size_t', 'ptrdiff_t']),
].join('\n');

const INTEGERS: [bits: number, type: string, suffix: string][] = [
  [8, 'char', ''],
  [16, 'short', ''],
  [32, 'int', ''],
  // As libcu++ and cooperative groups have it under NVRTC.
  [64, 'long long', 'LL'],
];

const STDINT = [
  ...INTEGERS.flatMap(([bits, type, suffix]) => [
    `typedef signed ${type} int${bits}_t;`,
    `typedef unsigned ${type} uint${bits}_t;`,
    inStd([`int${bits}_t`, `uint${bits}_t`]),
    define({
      [`INT${bits}_MAX`]: `${2n ** BigInt(bits - 1) - 1n}${suffix}`,
      [`INT${bits}_MIN`]: `(-INT${bits}_MAX - 1)`,
      [`UINT${bits}_MAX`]: `${2n ** BigInt(bits) - 1n}${bits < 32 ? '' : 'U'}${suffix}`,
    }),
  ]),
  'typedef int64_t intptr_t;\ntypedef uint64_t uintptr_t;',
  inStd(['intptr_t', 'uintptr_t']),
  define({ SIZE_MAX: 'UINT64_MAX' }),
].join('\n');

const LIMITS = define({
  CHAR_BIT: '8',
  SCHAR_MAX: '127',
  SCHAR_MIN: '(-128)',
  UCHAR_MAX: '255',
  SHRT_MAX: '32767',
  SHRT_MIN: '(-32768)',
  USHRT_MAX: '65535',
  INT_MAX: '2147483647',
  INT_MIN: '(-INT_MAX - 1)',
  UINT_MAX: '4294967295U',
  LONG_MAX: '9223372036854775807L',
  LONG_MIN: '(-LONG_MAX - 1)',
  ULONG_MAX: '18446744073709551615UL',
  LLONG_MAX: '9223372036854775807LL',
  LLONG_MIN: '(-LLONG_MAX - 1)',
  ULLONG_MAX: '18446744073709551615ULL',
});

const FLOAT = define({
  FLT_MAX: '3.40282346638528859812e+38F',
  FLT_MIN: '1.17549435082228750797e-38F',
  FLT_EPSILON: '1.1920928955078125e-7F',
  DBL_MAX: String(Number.MAX_VALUE),
  DBL_MIN: String(2 ** -1022),
  DBL_EPSILON: String(Number.EPSILON),
});

const MATHS_FUNCTIONS =
  'abs fabs sqrt cbrt exp exp2 log log2 log10 pow sin cos tan asin acos atan atan2 sinh cosh ' +
  'tanh floor ceil round trunc fmod fmin fmax fma hypot erf isnan isinf isfinite';

const MATH = [
  define({
    M_E: String(Math.E),
    M_LN2: String(Math.LN2),
    M_LN10: String(Math.LN10),
    M_LOG2E: String(Math.LOG2E),
    M_PI: String(Math.PI),
    M_PI_2: String(Math.PI / 2),
    M_PI_4: String(Math.PI / 4),
    M_SQRT2: String(Math.SQRT2),
    M_SQRT1_2: String(Math.SQRT1_2),
    INFINITY: '__int_as_float(0x7f800000)',
    NAN: '__int_as_float(0x7fc00000)',
  }),
  inStd(MATHS_FUNCTIONS.split(' ')),
].join('\n');

const C_HEADERS: Record<string, string> = {
  stddef: STDDEF,
  stdint: STDINT,
  limits: LIMITS,
  float: FLOAT,
  math: MATH,
  stdio: '#include <stddef.h>',
  stdlib: '#include <stddef.h>',
  string: '#include <stddef.h>',
  assert: '',
  stdbool: '',
  time: '',
};

export function writeStandInHeaders(folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(C_HEADERS)) {
    writeFileSync(join(folder, `${name}.h`), `#pragma once\n${text}\n`);
    writeFileSync(join(folder, `c${name}`), `#include <${name}.h>\n`);
  }
}

/** For a host with no toolkit: the prelude, under each name by which kernels ask for the runtime. */
export function writeClangHeaders(folder: string): void {
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(ROOT, 'server/compilers/clang/cuda-prelude.h'), join(folder, 'cuda_runtime.h'));
  for (const name of ['cuda', 'cuda_runtime_api', 'device_launch_parameters', 'vector_types']) {
    writeFileSync(join(folder, `${name}.h`), '#include <cuda_runtime.h>\n');
  }
}
