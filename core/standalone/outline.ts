import type { Image, Sampler } from '../image.ts';
import type { ScalarType } from '../scalar.ts';
import type { Kernel, Parameter, ValueType } from '../signature.ts';
import type { SourceFile } from '../source/files.ts';
import type { Formula, Variable } from './formula.ts';

/** A playground as the program that would do what it does, in no language yet. */
export interface Outline {
  /** Safe in a file name and on a command line. */
  stem: string;
  title: string;
  notes: string;
  files: SourceFile[];
  flags: string[];
  /** Each after those that it uses. */
  constants: Constant[];
  buffers: OutlineBuffer[];
  symbols: [symbol: string, buffer: string][];
  steps: OutlineStep[];
}

export interface Constant {
  name: string;
  formula: Formula;
  value: number;
  isDefine: boolean;
}

export type Values =
  | { kind: 'formula'; formula: Formula }
  | { kind: 'list'; items: Formula[] }
  /** What a data file came to. */
  | { kind: 'bytes'; bytes: Uint8Array; source: string };

/** Something that is filled, shown and checked: a buffer of numbers, or a field of its structs. */
export interface OutlineArray {
  name: string;
  type: ScalarType;
  shape: Formula[];
  fill?: Values | undefined;
  expect?: { values: Values; rtol: Formula; atol: Formula } | undefined;
}

export interface OutlineBuffer extends OutlineArray {
  /** Where it holds structs. It is then bytes, with their size as its last axis. */
  fields?: OutlineField[];
  picture?: 'image' | 'heatmap';
}

export interface OutlineField extends OutlineArray {
  /** Where its values are in one struct. */
  offsets: number[];
}

export type OutlineStep = Call | Loop;

export interface Loop {
  counter: Variable;
  passes: Formula;
  steps: OutlineStep[];
  swap: [string, string][];
}

export interface Call {
  kernel: Kernel;
  /** The lists are of one length. Either `groups` or `global` is there. */
  groups?: Formula[] | undefined;
  global?: Formula[] | undefined;
  threads?: Formula[] | undefined;
  offset?: Formula[] | undefined;
  sharedBytes?: Formula | undefined;
  args: { parameter: Parameter; value: Passed }[];
}

export type Passed =
  | { kind: 'buffer'; buffer: string }
  | { kind: 'null' }
  | { kind: 'local'; bytes: Formula }
  | ({ kind: 'image' } & Image)
  | ({ kind: 'sampler' } & Sampler)
  /** A number has one member, whose path is empty. */
  | { kind: 'value'; members: Member[] };

/** A number or a pointer in an argument. Null pointers are left out. */
export type Member = { path: string; offset: number; type: ValueType } & (
  { scalar: ScalarType; formula: Formula } | { buffer: string }
);

export function callsIn(steps: readonly OutlineStep[]): Call[] {
  return steps.flatMap((step) => ('passes' in step ? callsIn(step.steps) : [step]));
}

export function arraysIn(buffers: readonly OutlineBuffer[]): OutlineArray[] {
  return buffers.flatMap((buffer): OutlineArray[] => buffer.fields ?? [buffer]);
}
