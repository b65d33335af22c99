import { launchError } from '../diagnostics.ts';
import { isFloat } from '../scalar.ts';
import type { Parameter, ValueType } from '../signature.ts';
import { rootSources } from '../source/includes.ts';
import { codeOnly } from '../source/scan.ts';
import { didYouMean } from '../wording.ts';
import { CPP, CppWriter, isCppWord, STANDARD_HEADERS } from './cpp.ts';
import { callsIn, type Call, type Member, type Outline, type Passed } from './outline.ts';
import { CUDA_SUPPORT } from './support/cuda.ts';
import { cannotExport } from './targets.ts';
import { commented, paragraphs, quoted, shellWord, wordsIn } from './text.ts';
import type { ExportedFile } from './writer.ts';

/** The words of `run` that are not in the launch: a macro cannot stand for one of these there. */
const METHODS = wordsIn('fill load check put memory initial data size swap vector run i row col');
const BUILT_IN_INTEGER =
  /^(?:const )?(?:(?:(?:un)?signed|char|short|int|long|bool) ?)+$|\b(?:u?int\d+_t|size_t|ptrdiff_t|uint|ushort|ulong)$/;

/** The words in a kernel's name after its own: a template's arguments, or an overload's types. */
function wordsInInstances({ steps }: Outline): Set<string> {
  return wordsIn(
    callsIn(steps)
      .map(({ kernel }) => kernel.name.replace(/^[^<(]*/, ''))
      .join(' '),
  );
}

/** An enum takes no plain integer, and a typedef may be one. */
function takesNumber(type: ValueType): boolean {
  if (type.kind !== 'scalar') return true;
  return isFloat(type.scalar) ? type.scalar !== 'f16' : BUILT_IN_INTEGER.test(type.name);
}

export class CudaWriter extends CppWriter {
  private readonly code: string;
  /** The source without what is inside braces. */
  private readonly topLevel: string;

  constructor(outline: Outline) {
    const code = outline.files.map(({ text }) => codeOnly(text)).join('\n');
    const inInstances = wordsInInstances(outline);
    const types = callsIn(outline.steps).flatMap(({ args }) =>
      args.map(({ parameter }) => parameter.type),
    );
    const inTypes = wordsIn(
      types.map(({ kind, name }) => (kind === 'struct' ? name : '')).join(' '),
    );
    const isOwn = (name: string): boolean => isCppWord(name, CUDA_SUPPORT);
    super(outline, CPP, {
      asciiOnly: true,
      isTaken: (name) => isOwn(name) || inInstances.has(name) || inTypes.has(name),
      macros: outline.constants
        .filter(({ name, isDefine }) => isDefine && !isOwn(name) && !METHODS.has(name))
        .map(({ name }) => name),
    });
    this.code = code;
    let depth = 0;
    this.topLevel = code
      .split(/([{}])/)
      .filter((part) => (depth += part === '{' ? 1 : part === '}' ? -1 : 0) === 0)
      .join('');
  }

  files(): ExportedFile[] {
    const { stem, files, constants } = this.outline;
    const variables = constants.filter(({ name }) => !this.names.constant(name).isMacro);
    const run = this.run(this.constants(variables), this.prepare(), this.symbols(), [
      ...this.steps(),
      'require(cudaDeviceSynchronize(), "running the kernels");',
    ]);
    const macros = this.macros();
    const program = paragraphs(
      this.header([this.buildCommand(), `./${stem}`], 'It takes the first card.'),
      ['#include <cuda_runtime.h>'],
      STANDARD_HEADERS,
      macros,
      files.length > 1
        ? rootSources(files).map(({ name }) => `#include "src/${name}"`)
        : [files[0]!.text.trimEnd()],
      this.clearOfMacros(macros, this.helpers(CUDA_SUPPORT, run), run),
    );
    return this.withCompanions(`${stem}_main.cu`, program.join('\n'));
  }

  protected call({ kernel, groups, threads, sharedBytes, args }: Call): string[] {
    const lines: string[] = [];
    const callee = this.callee(kernel.name);
    const axes = (sizes: typeof groups): string => `axes(${this.list(sizes!).slice(1, -1)})`;
    const configuration = [axes(groups), axes(threads)];
    if (sharedBytes)
      configuration.push(`allow_shared(${callee}, ${this.printer.number(sharedBytes)})`);
    const values = args.map(({ parameter, value }) => this.argument(parameter, value, lines));
    return [
      ...lines,
      ...this.statement(`${callee}<<<${configuration.join(', ')}>>>(`, values),
      `require(cudaGetLastError(), ${quoted(`launching ${kernel.name}`)});`,
    ];
  }

  private buildCommand(): string {
    const { stem, files, flags } = this.outline;
    // The helpers need C++17, and macros are in the source.
    const standard = flags.some((flag) => flag.endsWith('std=c++20')) ? 'c++20' : 'c++17';
    const others = flags.filter((flag) => !/^-D|std=/.test(flag));
    const include = files.length > 1 ? ['-Isrc'] : [];
    const words = ['nvcc', `-std=${standard}`, '-arch=native', ...others, ...include];
    return [...words, `${stem}_main.cu`, '-o', stem].map(shellWord).join(' ');
  }

  private macros(): string[] {
    const { flags, constants } = this.outline;
    return [
      ...flags.flatMap((flag) => {
        const [, name, value = '1'] = /^-D(\w+)(?:=(.*))?$/.exec(flag) ?? [];
        return name ? [`#define ${name} ${value}`.trimEnd()] : [];
      }),
      ...constants
        .filter(({ isDefine }) => isDefine)
        .map(({ name, value, formula }) => {
          const origin = formula.kind === 'number' ? '' : `  // ${this.printer.number(formula)}`;
          return `#define ${name} ${value}${origin}`;
        }),
    ];
  }

  /** The kernel's macros may have any name, such as `T` or `size`. Those that the host code uses are put away. */
  private clearOfMacros(own: string[], helpers: string[], run: string[]): string[] {
    const directives = [...own, this.code]
      .join('\n')
      .matchAll(/^[ \t]*#[ \t]*define[ \t]+([\p{L}\p{N}_]+)/gmu);
    const macros = [...new Set([...directives].map(([, name]) => name!))];
    const inInstances = wordsInInstances(this.outline);
    const isWanted = (name: string): boolean =>
      inInstances.has(name) ||
      this.outline.constants.some(
        (each) => each.name === name && this.names.constant(name).isMacro,
      );
    const inHelpers = wordsIn(codeOnly(helpers.join('\n')));
    const inHost = wordsIn(codeOnly(this.host(helpers, run).join('\n')));
    const dropped = macros.filter((name) => inHost.has(name) && !isWanted(name));
    const paused = macros.filter((name) => inHelpers.has(name) && isWanted(name));
    const clearing = [
      ...dropped.map((name) => `#undef ${name}`),
      ...paused.flatMap((name) => [`#pragma push_macro("${name}")`, `#undef ${name}`]),
    ];
    const resuming = paused.map((name) => `#pragma pop_macro("${name}")`);
    const why =
      clearing.length > 0 ? commented('//', 'The host code has other uses for these names.') : [];
    return paragraphs([...why, ...clearing], this.host(paragraphs(helpers, resuming), run));
  }

  private symbols(): string[] {
    const words = wordsIn(this.code);
    return this.outline.symbols.map(([symbol, buffer]) => {
      if (!symbol.split('::').every((part) => words.has(part))) {
        const message = `the source has no __constant__ or __device__ variable ${symbol}.`;
        throw launchError(`symbols.${symbol}`, message + didYouMean(symbol, words));
      }
      return `set_symbol(${this.global(symbol)}, ${this.names.array(buffer)});`;
    });
  }

  /** A buffer, a counter or a helper may have the same name as something of the kernel's. */
  private global(name: string): string {
    const [first = ''] = /^\w+/.exec(name) ?? [];
    const isParameter = callsIn(this.outline.steps).some(({ args }) =>
      args.some(({ parameter }) => parameter.name === first),
    );
    return this.names.has(first) || isParameter || ['iter', 'run'].includes(first)
      ? `::${name}`
      : name;
  }

  private callee(kernel: string): string {
    const spelt = kernel.replace(/\s+/g, ' ');
    if (spelt === 'main')
      throw cannotExport('A program cannot have a kernel called main. Rename it.');
    const [, name = spelt, types] = /^([\w:]+(?:<.*>)?)\((.*)\)$/.exec(spelt) ?? [];
    const global = this.global(name);
    return types === undefined ? global : `static_cast<void (*)(${types})>(${global})`;
  }

  private argument(parameter: Parameter, value: Passed, before: string[]): string {
    const { name, type } = parameter;
    if (type.name.endsWith('&')) {
      throw cannotExport(
        `${name} is a reference, and host code cannot bind one to device memory. Make it a pointer.`,
      );
    }
    if (value.kind === 'buffer') return this.names.array(value.buffer);
    if (value.kind !== 'value') return 'nullptr';
    const { members } = value;
    if (!members.every((member) => takesNumber(member.type)))
      return this.packed(parameter, members, before);
    if (type.kind === 'scalar') return this.member(members[0]!);
    if (!this.isPlain(type, members)) return this.packed(parameter, members, before);
    const local = this.names.fresh(name);
    const struct = type.name.replace(/^const /, '');
    before.push(
      `${isCppWord(struct, CUDA_SUPPORT) ? '::' : ''}${struct} ${local}{};`,
      ...members.map((member) => `${local}${member.path} = ${this.member(member)};`),
    );
    return local;
  }

  /** Whether host code can surely name the struct and set its fields. Any other is passed as bytes. */
  private isPlain(type: ValueType, members: Member[]): boolean {
    const name = type.name.replace(/^const /, '');
    if (!/^\w+$/.test(name)) return false;
    if (/^u?(?:char|short|int|long|longlong|float|double)[1-4]$/.test(name)) return true;
    const isDeclared = new RegExp(`\\bstruct\\s+${name}\\s*\\}|\\}\\s*${name}\\s*;`).test(
      this.topLevel,
    );
    const mayRefuse =
      /\bclass\b(?<!(?:enum\s+|[<,]\s*)class)|\b(?:private|protected|union|operator)\b|\*\s*const\b/.test(
        this.code,
      );
    const called = new Set(this.code.match(/\b\w+(?=\s*\()/g));
    const constructors = [...this.code.matchAll(/\bstruct\s+(\w+)/g)].some(([, each = '']) =>
      called.has(each),
    );
    const hasConstant = members.some(
      (member) => member.type.kind === 'scalar' && member.type.name.startsWith('const'),
    );
    return isDeclared && !mayRefuse && !constructors && !hasConstant;
  }
}
