import type { ScalarType } from '../scalar.ts';
import type { Parameter } from '../signature.ts';
import type { Formula } from './formula.ts';
import { Namer, type NamingRules } from './identifiers.ts';
import {
  arraysIn,
  type Call,
  type Constant,
  type Member,
  type Outline,
  type OutlineArray,
  type OutlineField,
  type OutlineStep,
  type Values,
} from './outline.ts';
import { Printer, type Dialect } from './print.ts';
import { commented, folded, indented, paragraphs, quoted, wrapped } from './text.ts';

export interface ExportedFile {
  name: string;
  content: string | Uint8Array;
}

/** How a language spells the statements that every export has. */
export interface Syntax extends Dialect {
  comment: '//' | '#';
  indent: string;
  /** What ends a statement. */
  end: string;
  types: Record<ScalarType, string>;
  list: [open: string, close: string];
  /** The brackets of a list of values; `exact` is the type of one that doubles would round. */
  values(exact: string | undefined): [open: string, close: string];
  constant(name: string, value: string): string;
  /** Up to the first argument, as in `Buffer<float> a(`. */
  construct(name: string, kind: string, type?: string): string;
  loop(counter: string, passes: string): [open: string, ...close: string[]];
  swap(one: string, other: string): string;
  /** `value` as a kernel's argument of that type. */
  convert(type: string, value: string): string;
  /** The parameters of a fill that uses `row` or `col`, that uses only `i`, or neither. */
  positions(used: ReadonlySet<string>): string[];
}

const USAGE = `It prints the start of each buffer, and exits with 1 on a mismatch or an error.
Given a FOLDER, it also writes each buffer there as raw little-endian values.`;

/** Writes the launch as the body of a program. Each target adds its kernel calls and its frame. */
export abstract class Writer {
  protected readonly names: Namer;
  protected readonly printer: Printer;
  /** What the program reads at run time. */
  private readonly dataFiles: ExportedFile[] = [];

  constructor(
    protected readonly outline: Outline,
    protected readonly syntax: Syntax,
    rules: NamingRules,
  ) {
    this.names = new Namer(rules);
    this.printer = new Printer(syntax, this.names);
    // What the launch names comes first, so that it is a counter or a temporary that gives way.
    for (const { name } of outline.buffers) this.names.array(name);
    for (const { name } of outline.constants) this.names.constant(name);
  }

  /** The program first. */
  abstract files(): ExportedFile[];

  protected abstract call(call: Call): string[];

  protected constants(only: readonly Constant[] = this.outline.constants): string[] {
    return only.map(({ name, formula }) =>
      this.syntax.constant(this.names.constant(name).identifier, this.printer.real(formula)),
    );
  }

  /** Declares, fills and uploads the buffers. */
  protected prepare(): string[] {
    const { buffers } = this.outline;
    const declarations = buffers.flatMap((buffer) => [
      ...this.declare(buffer, 'Buffer', []),
      ...(buffer.fields ?? []).flatMap((field) => this.declareField(field, buffer.name)),
    ]);
    const fills = arraysIn(buffers).flatMap((array) => this.fill(array));
    const fieldsFirst = buffers.flatMap((buffer) => [...(buffer.fields ?? []), buffer]);
    return paragraphs(declarations, [...fills, ...this.forAll('upload', fieldsFirst)]);
  }

  protected steps(steps: readonly OutlineStep[] = this.outline.steps): string[] {
    const { syntax, names } = this;
    const written = steps.map((step) => {
      if (!('passes' in step)) return this.call(step);
      const [open, ...close] = syntax.loop(
        names.variable(step.counter),
        this.printer.number(step.passes),
      );
      const inner = this.steps(step.steps);
      const swaps = step.swap.map(([one, other]) =>
        syntax.swap(names.array(one), names.array(other)),
      );
      return [open, ...indented([...inner, ...swaps], syntax.indent), ...close];
    });
    return written.every((lines) => lines.length === 1) ? written.flat() : paragraphs(...written);
  }

  protected download(lead = ''): string[] {
    const fieldsLast = this.outline.buffers.flatMap((buffer) => [buffer, ...(buffer.fields ?? [])]);
    return this.forAll(`${lead}download`, fieldsLast);
  }

  /** A call with `first`, then all that is shown. */
  protected forShown(callee: string, ...first: string[]): string[] {
    return this.forAll(callee, arraysIn(this.outline.buffers), first);
  }

  /** A statement for each expectation, which leaves `ok` false unless it holds. */
  protected checks(): string[] {
    return arraysIn(this.outline.buffers).flatMap(({ name, type, expect }) => {
      if (!expect) return [];
      const tolerances = [expect.rtol, expect.atol].map((each) => this.printer.number(each));
      return this.withValues(
        `ok &= ${this.names.array(name)}.check(`,
        expect.values,
        type,
        tolerances,
      );
    });
  }

  protected statement(open: string, items: readonly string[]): string[] {
    return wrapped(open, items, `)${this.syntax.end}`);
  }

  protected list(formulas: readonly Formula[]): string {
    const [open, close] = this.syntax.list;
    return open + formulas.map((formula) => this.printer.number(formula)).join(', ') + close;
  }

  protected member(member: Member): string {
    if ('buffer' in member) return this.names.array(member.buffer);
    return this.syntax.convert(
      this.syntax.types[member.scalar],
      this.printer.number(member.formula),
    );
  }

  /** Adds to `before` the statements that lay an argument out, and gives its name. */
  protected packed({ name, type }: Parameter, members: Member[], before: string[]): string {
    const { syntax } = this;
    const local = this.names.fresh(name);
    const note = (text: string): string => `  ${commented(syntax.comment, text).join(' ')}`;
    before.push(`${syntax.construct(local, 'Packed')}${type.size})${syntax.end}${note(type.name)}`);
    for (const member of members) {
      const put = `${local}.put(${member.offset}, ${this.member(member)})${syntax.end}`;
      before.push(member.path ? put + note(member.path.replace(/^\./, '')) : put);
    }
    return local;
  }

  /** The statement that fills an array with what a data file came to. */
  protected load(array: string, bytes: Uint8Array): string {
    const plain = `data/${array.replace(/\W/g, '_')}`;
    // Some file systems ignore case.
    const clashes = this.dataFiles.some(
      ({ name }) => name.toLowerCase() === `${plain}.bin`.toLowerCase(),
    );
    const name = `${plain}${clashes ? `-${this.dataFiles.length}` : ''}.bin`;
    this.dataFiles.push({ name, content: bytes });
    return `${array}.load(${quoted(name)})${this.syntax.end}`;
  }

  /** The program, then the sources that it cannot hold itself, and its data. */
  protected withCompanions(name: string, program: string): ExportedFile[] {
    const { files } = this.outline;
    const sources = files.length > 1 ? files : [];
    return [
      { name, content: `${program}\n` },
      ...sources.map((file) => ({ name: `src/${file.name}`, content: file.text })),
      ...this.dataFiles,
    ];
  }

  /** For a program of the command line, once its body is written. The last command starts it. */
  protected header(commands: string[], more: string): string[] {
    const { title, notes, files } = this.outline;
    const where = files.length > 1 || this.dataFiles.length > 0 ? ', in this folder' : '';
    const parts = [
      title,
      notes,
      `Exported from Lanewise. To ${commands.length > 1 ? 'build and ' : ''}run it${where}:`,
      `${indented(commands, '    ').join('\n')} [FOLDER]`,
      `${USAGE}\n${more}`,
    ];
    return commented(this.syntax.comment, parts.filter((part) => part !== '').join('\n\n'));
  }

  private declare({ name, type, shape }: OutlineArray, kind: string, more: string[]): string[] {
    const open = this.syntax.construct(this.names.array(name), kind, this.syntax.types[type]);
    return this.statement(open, [quoted(name), this.list(shape), ...more]);
  }

  private declareField(field: OutlineField, structs: string): string[] {
    const offsets = this.list(field.offsets.map((value) => ({ kind: 'number', value })));
    return this.declare(field, 'Field', [this.names.array(structs), offsets]);
  }

  private fill({ name, type, fill }: OutlineArray): string[] {
    const array = this.names.array(name);
    if (fill?.kind !== 'bytes')
      return fill ? this.withValues(`${array}.fill(`, fill, type, []) : [];
    return [
      ...commented(this.syntax.comment, `The values of ${fill.source}.`),
      this.load(array, fill.bytes),
    ];
  }

  private withValues(open: string, values: Values, type: ScalarType, more: string[]): string[] {
    const { syntax, printer } = this;
    if (values.kind === 'list') {
      const isExact = values.items[0]?.kind === 'exact';
      const [start, close] = syntax.values(isExact ? syntax.types[type] : undefined);
      const items = values.items.map((item) => printer.number(item));
      return wrapped(open + start, items, `${[close, ...more].join(', ')})${syntax.end}`);
    }
    if (values.kind === 'bytes') throw new Error('only a fill comes from a file');
    printer.positions.clear();
    const text = printer.number(values.formula);
    const varies = printer.positions.size > 0;
    const first = varies ? syntax.lambda(syntax.positions(printer.positions), text) : text;
    return folded(`${open}${[first, ...more].join(', ')})${syntax.end}`, open.length);
  }

  private forAll(callee: string, arrays: readonly OutlineArray[], first: string[] = []): string[] {
    if (arrays.length === 0) return [];
    return this.statement(`${callee}(`, [
      ...first,
      ...arrays.map(({ name }) => this.names.array(name)),
    ]);
  }
}
