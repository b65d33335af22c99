import { CPP_SUPPORT } from './support/cpp.ts';
import { indented, paragraphs, supportFor, wordsIn, type Support } from './text.ts';
import { Writer, type Syntax } from './writer.ts';

/** What the CUDA and the OpenCL program share. */

const FLOATS = { f16: 'Half', f32: 'float', f64: 'double' };
const INTEGERS = {
  i8: 'int8_t',
  u8: 'uint8_t',
  i16: 'int16_t',
  u16: 'uint16_t',
  i32: 'int32_t',
  u32: 'uint32_t',
  i64: 'int64_t',
  u64: 'uint64_t',
};

export const CPP: Syntax = {
  toReal: 'double',
  hasIntegers: true,
  special: new Map([
    [Infinity, 'double(INFINITY)'],
    [NaN, 'double(NAN)'],
    [Math.PI, 'pi'],
  ]),
  mathPrefix: 'std::',
  functions: {
    '%': 'std::fmod',
    '**': 'std::pow',
    '<<': 'shift_left',
    '>>': 'shift_right',
    '&': 'bits_and',
    '|': 'bits_or',
    '^': 'bits_xor',
    '~': 'bits_not',
    cdiv: 'cdiv',
    clamp: 'clamp',
    max: 'maximum',
    min: 'minimum',
    rand: 'random01',
    rsqrt: 'inverse_root',
    sign: 'sign',
    sum: 'sum_of',
  },
  operators: {},
  exact: (value) =>
    value === -(2n ** 63n) ? 'INT64_MIN' : `${value}${value < 2n ** 63n ? 'LL' : 'ULL'}`,
  lambda: (parameters, body) =>
    `[&](${parameters.map((name) => `double ${name}`.trim()).join(', ')}) { return ${body}; }`,
  element: (array, indices) => `${array}(${indices})`,
  comment: '//',
  indent: '  ',
  end: ';',
  types: { ...INTEGERS, ...FLOATS },
  list: ['{', '}'],
  values: (exact = 'double') => [`std::vector<${exact}>{`, '}'],
  constant: (name, value) =>
    `const double ${name} = ${value.replace(/^(-?[1-9]\d{0,8})\.0$/, '$1')};`,
  construct: (name, kind, type) => `${kind}${type ? `<${type}>` : ''} ${name}(`,
  loop: (counter, passes) => [
    `for (double ${counter} = 0; ${counter} < ${passes}; ${counter}++) {`,
    '}',
  ],
  swap: (one, other) => `std::swap(${one}.memory, ${other}.memory);`,
  convert: (type, value) => `as<${type}>(${value})`,
  positions: (used) =>
    used.has('row') || used.has('col')
      ? ['i', 'row', 'col'].map((name) => (used.has(name) ? name : ''))
      : ['i'],
};

const RESERVED =
  wordsIn(`alignas alignof and and_eq asm auto bitand bitor bool break case catch char
  char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
  constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit export
  extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr
  operator or or_eq private protected public register reinterpret_cast requires return short signed sizeof
  static static_assert static_cast struct switch template this thread_local throw true try typedef typeid
  typename typeof union unsigned using virtual void volatile wchar_t while xor xor_eq
  size_t std ok folder program errno stdin stdout stderr linux unix NULL NAN INFINITY HUGE_VAL BUFSIZ MAXFLOAT`);
const MACRO_OF_A_HEADER =
  /^(?:(?:CL|M|FLT|DBL|FP|SEEK|CUDA)_[A-Z\d_]*[A-Z\d]|[A-Z\d_]+_(?:MAX|MIN)|E[A-Z]{2,}|u?int\d+_t|cuda[A-Z]\w*[^_])$/;

export function isCppWord(name: string, support: Support): boolean {
  const isMacro = MACRO_OF_A_HEADER.test(name) && !/^(?:EPS|EPSILON|END|EDGE)$|_\d+$/.test(name);
  return (
    RESERVED.has(name) ||
    Object.hasOwn(support, name) ||
    Object.hasOwn(CPP_SUPPORT, name) ||
    isMacro
  );
}

export const STANDARD_HEADERS =
  'algorithm cmath cstdint cstdio cstring fstream limits stdexcept string type_traits utility vector'
    .split(' ')
    .map((name) => `#include <${name}>`);

const MAIN = `int main(int argc, char** argv) {
  try {
    return standalone::run(argc > 1 ? argv[1] : nullptr) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\\n", error.what());
    return 1;
  }
}`;

export abstract class CppWriter extends Writer {
  /** The function that does what the launch does. `start` is its body up to the last kernel. */
  protected run(...start: string[][]): string[] {
    const checks = this.checks();
    const body = paragraphs(
      ...start,
      [
        ...this.download(),
        ...this.forShown('show'),
        ...this.forShown('if (folder) save', 'folder'),
      ],
      checks.length > 0 ? ['bool ok = true;', ...checks, 'return ok;'] : ['return true;'],
    );
    const folder = this.outline.buffers.length > 0 ? ' folder' : '';
    return [`bool run(const char*${folder}) {`, ...indented(body, '  '), '}'];
  }

  protected helpers(support: Support, run: readonly string[]): string[] {
    return paragraphs(
      ...supportFor({ ...CPP_SUPPORT, ...support }, run.join('\n')).map((helper) => [helper]),
    );
  }

  /** The namespace keeps the helpers' names apart from the kernel's. */
  protected host(helpers: string[], run: string[]): string[] {
    return paragraphs(
      ['namespace standalone {'],
      [`// ${'-'.repeat(20)} Helpers`],
      helpers,
      [`// ${'-'.repeat(20)} The launch. Numbers are doubles until they are stored.`],
      run,
      ['}  // namespace standalone'],
      [MAIN],
    );
  }
}
