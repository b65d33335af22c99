import { openClFormat, openClSampler } from '../image.ts';
import type { Parameter } from '../signature.ts';
import { MEMORY_FLAGS, openClBuild } from './opencl-build.ts';
import type { Call, Outline, Passed } from './outline.ts';
import { PYTHON_SUPPORT } from './support/python.ts';
import { asPythonString, indented, paragraphs, quoted, supportFor, wordsIn } from './text.ts';
import { Writer, type ExportedFile, type Syntax } from './writer.ts';

const INVERSES = ['sin', 'cos', 'tan', 'sinh', 'cosh', 'tanh', 'tan2'].map(
  (name) => [`a${name}`, `np.arc${name}`] as const,
);

const PYTHON: Syntax = {
  toReal: 'np.float64',
  hasIntegers: true,
  special: new Map([
    [Infinity, 'np.inf'],
    [NaN, 'np.nan'],
    [Math.PI, 'np.pi'],
    [Math.E, 'np.e'],
  ]),
  mathPrefix: 'np.',
  functions: {
    ...Object.fromEntries(INVERSES),
    '%': 'np.fmod',
    '**': 'np.power',
    '?': 'np.where',
    '!': 'np.logical_not',
    '<<': 'shift_left',
    '>>': 'shift_right',
    '&': 'bits_and',
    '|': 'bits_or',
    '^': 'bits_xor',
    '~': 'bits_not',
    cdiv: 'cdiv',
    clamp: 'np.clip',
    max: 'np.maximum',
    min: 'np.minimum',
    rand: 'random01',
    round: 'round_half_away',
    rsqrt: 'inverse_root',
    sum: 'sum_of',
  },
  operators: { '&&': '&', '||': '|' },
  divide: 'np.divide',
  exact: (value) => `np.${value < 0n ? 'int64' : 'uint64'}(${value})`,
  lambda: (parameters, body) => `lambda ${parameters.join(', ')}: ${body}`,
  element: (array, indices) => `${array}.at(${indices})`,
  comment: '#',
  indent: '    ',
  end: '',
  types: {
    i8: 'np.int8',
    u8: 'np.uint8',
    i16: 'np.int16',
    u16: 'np.uint16',
    i32: 'np.int32',
    u32: 'np.uint32',
    i64: 'np.int64',
    u64: 'np.uint64',
    f16: 'np.float16',
    f32: 'np.float32',
    f64: 'np.float64',
  },
  list: ['[', ']'],
  values: (exact) => (exact ? ['np.array([', `], ${exact})`] : ['[', ']']),
  constant: (name, value) => `${name} = ${value}`,
  construct: (name, kind, type) => `${name} = ${kind}(${type ? `${type}, ` : ''}`,
  loop: (counter, passes) => [`for ${counter} in np.arange(${passes}, dtype=np.float64):`],
  swap: (one, other) => `${one}.memory, ${other}.memory = ${other}.memory, ${one}.memory`,
  convert: (type, value) => `stored(${type}, ${value})`,
  positions: () => ['i', 'row', 'col'],
};

const RESERVED =
  wordsIn(`False None True and as assert async await break class continue def del elif
  else except finally for from global if import in is lambda nonlocal not or pass raise return try
  while with yield np cl ok folder program SOURCE`);

const IMPORTS = `import sys
from pathlib import Path

import numpy as np
import pyopencl as cl`;

const MAIN = `if __name__ == "__main__":
    np.seterr(all="ignore")  # As in C, 1 / 0 is infinite and sqrt(-1) is NaN.
    sys.exit(0 if run(Path(sys.argv[1]) if len(sys.argv) > 1 else None) else 1)`;

export class PythonWriter extends Writer {
  constructor(outline: Outline) {
    super(outline, PYTHON, {
      isTaken: (name) => RESERVED.has(name) || Object.hasOwn(PYTHON_SUPPORT, name),
    });
  }

  files(): ExportedFile[] {
    const { stem } = this.outline;
    const { source, options } = openClBuild(this.outline, this.names);
    const checks = this.checks();
    const saves = this.forShown('save', 'folder');
    const body = paragraphs(
      [...this.constants(), ...this.statement('program = Program(', ['SOURCE', `[${options}]`])],
      this.prepare(),
      [...this.steps(), 'queue.finish()'],
      [
        ...this.download(),
        ...this.forShown('show'),
        ...(saves.length > 0 ? ['if folder:', ...indented(saves, '    ')] : []),
      ],
      checks.length > 0 ? ['ok = True', ...checks, 'return ok'] : ['return True'],
    );
    const run = [
      'def run(folder):',
      '    """The launch. Numbers are doubles until they are stored."""',
      ...indented(body, '    '),
    ].join('\n');
    const needs = 'It needs PyOpenCL and an OpenCL driver. PYOPENCL_CTX chooses the device.';
    const top = paragraphs(
      // Python takes "coding:" in the first two lines as an order, so the title starts on the third.
      ['#!/usr/bin/env python3', '#', ...this.header([`python3 ${stem}_main.py`], needs)],
      [IMPORTS],
      [`SOURCE = ${asPythonString(source)}`],
    );
    const program = [top.join('\n'), run, ...supportFor(PYTHON_SUPPORT, run), MAIN].join('\n\n\n');
    return this.withCompanions(`${stem}_main.py`, program);
  }

  protected call({ kernel, groups, global, threads, offset, args }: Call): string[] {
    const lines: string[] = [];
    const values = args.map(({ parameter, value }) => this.argument(parameter, value, lines));
    const sizes = Object.entries({ groups, total: global, threads, offset }).flatMap(
      ([name, formulas]) => (formulas ? [`${name}=${this.list(formulas)}`] : []),
    );
    return [
      ...lines,
      ...this.statement('program.launch(', [quoted(kernel.name), ...values, ...sizes]),
    ];
  }

  private argument(parameter: Parameter, value: Passed, before: string[]): string {
    switch (value.kind) {
      case 'buffer':
        return this.names.array(value.buffer);
      case 'null':
        return 'None';
      case 'local':
        return `cl.LocalMemory(size_of(${this.printer.number(value.bytes)}))`;
      case 'image': {
        const { order, type } = openClFormat(value);
        const access = MEMORY_FLAGS[value.access];
        return `Image(${[this.names.array(value.buffer), ...[order, type, access].map(quoted)].join(', ')})`;
      }
      case 'sampler': {
        const { address, filter } = openClSampler(value);
        const modes = [address, filter].map((mode) => quoted(mode.replace(/^[A-Z]+_/, '')));
        return `sampler(${value.normalized ? 'True' : 'False'}, ${modes.join(', ')})`;
      }
      case 'value':
        if (parameter.type.kind === 'scalar') return this.member(value.members[0]!);
        return this.packed(parameter, value.members, before);
    }
  }
}
