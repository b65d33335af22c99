import { expect, test } from 'vitest';
import { parseCompilerLog } from '../core/compiler-log.ts';
import { dynamicSharedArray } from '../core/hints/byte-count.ts';
import { ProgramHints } from '../core/hints/program-hints.ts';
import { findShortGrid } from '../core/hints/short-grid.ts';
import { Sources } from '../core/hints/source.ts';
import { prepareJob } from '../core/job.ts';
import { kernelCode } from '../core/launch/infer.ts';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { readId } from '../core/links/link.ts';
import { declarationsOf } from '../core/source/declarations.ts';
import { codeOnly } from '../core/source/scan.ts';
import { exportProgram } from '../core/standalone/export-program.ts';
import { reflect } from '../core/wgsl/reflect.ts';
import { Declarations } from '../ptx/debug/declarations.ts';
import { DeclaredTypes } from '../ptx/host/declared-types.ts';
import { HostSource } from '../ptx/host/host-source.ts';
import { findStructs } from '../server/runner/opencl/structs.ts';
import { adapt } from '../web/check/wgsl/adapt.ts';
import { COPIES, withoutRunaway } from './testing/fuzz.ts';
import { thorough } from './testing/thorough.ts';

/** Whatever reads users' text with patterns takes linear time. A comment reads as a run of spaces. */

const filesOf = (text) => [{ name: 'a.cu', text }];
const many = (piece) => piece.repeat(COPIES);
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');

const PROGRAM = `struct P { float x ; } ; __constant__ int table [ 4 ] ;
  const int SIDE = 8 ; typedef float real ; extern __shared__ volatile float s [ ] ;
  template < int N > __global__ void k ( const float * a , int n ) { __shared__ real t [ SIDE ] ; int i = blockIdx.x ; if ( i < n ) a [ i ] ; }
  int main ( ) { float * p ; cudaMalloc ( ( void * * ) & p , n ) ; cudaMalloc ( pp , 4 ) ; struct P q ; dim3 b ( 1 ) , g ( n / 8 ) ; k <<< g , 8 , n >>> ( p , n ) ; }`;
const HOST_LINE = { file: 'a.cu', line: 4 };
const GRID = { groups: [2, 1, 1], threads: [8, 1, 1] };

function hintsFor(text) {
  const hints = new ProgramHints(filesOf(text));
  const args = [{ value: 0, target: { bytes: 20, place: HOST_LINE } }, { value: 20 }];
  hints.launched(HOST_LINE, { kernel: 'k', ...GRID, sharedBytes: 20, args });
  return hints.report([{ code: 'out-of-bounds', message: 'in shared memory' }]);
}

function exported(text) {
  const x = {
    name: 'x',
    offset: 0,
    type: { kind: 'scalar', name: 'float', scalar: 'f32', size: 4 },
  };
  const parameters = [{ name: 'p', type: { kind: 'struct', name: 'P', size: 4, fields: [x] } }];
  const steps = [{ kernel: 'k', groups: [1], threads: [1], args: { p: { x: 1 } } }];
  const files = filesOf(text.replace('main', 'other'));
  const job = prepareJob({ files, launch: { steps } }, DEFAULT_LIMITS);
  return exportProgram(job, [{ name: 'k', parameters }], 'cuda').files[0].name;
}

function declaredTypes(text) {
  const types = new DeclaredTypes(filesOf(text));
  const absent = [
    types.typeOfVariable('none'),
    types.typeOfPointer('none'),
    types.elementOf('None'),
  ];
  return [types.parametersOf('k', 2).length, types.typeOfPointer('p').trim(), ...absent];
}

function sharedType(text, line = 3) {
  const owner = { name: 'k<1>', file: 'a.cu', line };
  const declarations = new Declarations(filesOf(codeOnly(text)), () => undefined);
  return declarations.typeOf({ name: 't', ordinal: 0, bytes: 32, owner }).type.name;
}

async function expectWithLongComments(text, name, read, expected) {
  const comment = `/*${many('-')}*/`;
  // A few gaps at a time, to keep within the limit on a source's size.
  for (let turn = 0; turn < 10; turn++) {
    let gap = 0;
    const spaced = text.replace(/(?<=\S) /g, () => (gap++ % 10 === turn ? comment : ' '));
    expect(await withoutRunaway(name, () => read(spaced))).toEqual(expected);
  }
}

thorough.each([
  ['hints', (text) => hintsFor(text).map(({ code }) => code), ['byte-count', 'short-grid']],
  ['an export', exported, expect.stringMatching(/\.cu$/)],
  ['declarations', (text) => declarationsOf(text).includes('SIDE'), true],
  ['structs', (text) => [...findStructs(filesOf(text)).keys()], ['struct P']],
  ['declared types', declaredTypes, [2, 'float', '', '', undefined]],
  ['a shared array', sharedType, expect.stringContaining('[8]')],
  [
    'a host line',
    (text) => new HostSource(filesOf(text)).variableSetAt(HOST_LINE, 'cudaMalloc'),
    'p',
  ],
])('%s: long comments change nothing', (name, read, expected) =>
  expectWithLongComments(PROGRAM, name, read, expected),
);

thorough('WGSL for the race detector: long comments change nothing', () => {
  const shader = `@id(0) override n : u32 = 4u ; var < private > p : u32 ; var < workgroup > w : u32 ;
    @group(0) @binding(0) var < storage , read_write > d : array < u32 > ; fn f ( a : u32 ) { }
    @compute @workgroup_size(8) fn k ( ) { let v = workgroupUniformLoad ( & w ) ; }`;
  const spaces = (text) => Object.fromEntries(adapt(text, {}).spaces);
  return expectWithLongComments(shader, 'adapt', spaces, { w: 'workgroup', d: 'storage' });
});

thorough.each(['const ', 'typedef ', 'template<', '__align__(', '__attribute__(('])(
  'a shared array is typed beside very many of %s',
  async (piece) => {
    const text = `#if 0\n${many(piece)} __shared__ ;\n#endif\n${PROGRAM}`;
    expect(await withoutRunaway(piece, () => sharedType(text, 2))).toContain('[8]');
  },
);

const gridOf = (body) =>
  findShortGrid({ ...GRID, body, integers: new Map([['n', 20]]), lengths: new Map() })?.name;
const expand = (text, name) => new Sources(filesOf(text)).expand(name);
const threadsOf = (text) => reflect(text, {}).entryPoints[0].signature.threads;
const logOf = (line) => parseCompilerLog(`${line}\n`.repeat(250), [], '/job');

test.each([
  ['calls that never close', () => new Sources(filesOf(many('k('))).kernel('k'), undefined],
  [
    'calls before a kernel',
    () => kernelCode({ name: 'k' }, filesOf(`${many('k(k(k(k(k(k(k(')};k(){x}`)),
    'x}',
  ],
  ['launches that never close', () => hintsFor(`\n\n\n${many('<<<')}`), []],
  [
    'shared arrays with no name',
    () => dynamicSharedArray(new Sources(filesOf(many('extern __shared__ '))), 'k'),
    undefined,
  ],
  ['a long name in a condition', () => gridOf(`i = id.x; if (${many('a')}) {} if (i < n) {}`), 'n'],
  ['conditions', () => gridOf(numbered(50_000, (at) => `if (i${at} < n) {}`)), undefined],
  ['dim3 with no end', () => expand(many('dim3 '), 'g'), 'g'],
  [
    'names that define each other',
    () => expand(`a = ${'a+b+'.repeat(400)}1; b = 2;`, 'a').split(';').length,
    3,
  ],
  [
    'names with no definition',
    () =>
      expand(
        many('n1; n2; n3; n; '),
        numbered(390, (at) => `n${at}+`),
      ).includes(';'),
    false,
  ],
  ['structs', () => exported(numbered(50_000, (at) => `struct S${at} {};`)), expect.any(String)],
  [
    'a long WGSL name',
    () => threadsOf(`@compute @workgroup_size(8) fn k() {} const ${many('a')} = 1;`),
    [8, 1, 1],
  ],
  [
    'commas in an attribute',
    () => threadsOf(`@compute @workgroup_size(8${many(',')}) fn k() {}`),
    [8, 1, 1],
  ],
  [
    'comments inside comments',
    () => threadsOf(`@compute @workgroup_size(8) fn k() {} ${many('/* ')}`),
    [8, 1, 1],
  ],
  ['spaces in a log', () => logOf(`a${' '.repeat(3990)}b`), []],
  [
    'instantiations in a log',
    () => logOf(` instantiation of ${' at line 0 of :'.repeat(130)}${' '.repeat(2000)}\r!`),
    [],
  ],
  [
    'punctuation in an id',
    () => expect(() => readId(`${many('!')}a!`)).toThrow(),
    expect.anything(),
  ],
])('very many: %s', async (name, read, expected) => {
  expect(await withoutRunaway(name, read)).toEqual(expected);
});
