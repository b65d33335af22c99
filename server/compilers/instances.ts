import { failure, type Diagnostic } from '../../core/diagnostics.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { codeOnly } from '../../core/source/scan.ts';
import type { CompilerProgram } from './one-shot.ts';

/** The instances of kernel templates that a launch names. */

const INSTANCES_FILE = '__lanewise_instances';
const holder = (index: number): string => `__lanewise_instance_${index}`;

/** Taking an instance's address makes a compiler emit it, and shows its symbol in the PTX. */
export const INSTANCES_BY_ADDRESS: Pick<CompilerProgram, 'epilogue' | 'readOutput'> = {
  epilogue: ({ instances }) =>
    `#line 1 "${INSTANCES_FILE}"\n` +
    instances.map((name, at) => `__device__ void *${holder(at)} = (void *)${name};\n`).join(''),
  readOutput(stdout, translation) {
    const text = translation.output === 'cubin' ? '' : stdout.toString();
    const symbols = translation.instances.flatMap((name, index) => {
      const symbol = new RegExp(`${holder(index)} = ([\\w$]+)`).exec(text)?.[1];
      return symbol ? [[name, symbol] as const] : [];
    });
    return { instances: Object.fromEntries(symbols), code: stdout };
  },
};

/** A name whose template is not in the source is left for the launch check, which suggests others. */
export function templateInstances(
  names: readonly string[],
  files: readonly SourceFile[],
): string[] {
  const bases = names.map((name) => /^(?:\w+::)*(\w+)\s*<[\w\s<>,:.*+\-/()]*>$/.exec(name)?.[1]);
  if (!bases.some(Boolean)) return [];
  const words = new Set(files.flatMap(({ text }) => codeOnly(text).match(/\w+/g) ?? []));
  return names.filter((_, index) => words.has(bases[index] ?? ''));
}

/** Where every error is in the instances' names, the launch is at fault and the source is not. */
export function describeBadInstances(log: string, instances: readonly string[]): Diagnostic[] {
  const errors = [...log.matchAll(/^(.*?)(?:\(\d+\)|:\d+:\d+): (?:catastrophic )?error: (.*)/gm)];
  const isInName = (path = ''): boolean => path === '__nv_name_map' || path === INSTANCES_FILE;
  if (errors.length === 0 || !errors.every(([, path]) => isInName(path))) return [];
  const message = `steps: the compiler cannot make ${instances.join(' or ')}: ${errors[0]![2]}.`;
  return failure('launch-error', 'template-instance', message, { field: 'steps' }).diagnostics;
}
