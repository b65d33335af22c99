import type { Triple } from '../core/device.ts';
import { elementCount } from '../core/scalar.ts';
import type { Kernel, Parameter } from '../core/signature.ts';
import { TAG } from './debug/constants.ts';
import { readDebugEntries, type DebugEntry } from './debug/entries.ts';
import { TypeReader } from './debug/types.ts';
import { qualifiedName } from './demangle.ts';
import {
  flatten,
  variableBytes,
  type Module,
  type Operand,
  type PtxFunction,
} from './parse/syntax.ts';

export interface CompiledKernel {
  /** The kernel's name in the PTX and the cubin. */
  symbol: string;
  signature: Kernel;
}

/**
 * The kernels of a debug build, with the names and C types of their parameters.
 * `instances` gives the symbol of each template instance as the launch spelled it.
 */
export function readKernels(
  module: Module,
  instances: Record<string, string> = {},
): CompiledKernel[] {
  const subprograms = new Map<string | undefined, DebugEntry>();
  for (const entry of readDebugEntries(module).values()) {
    if (entry.tag === TAG.subprogram) subprograms.set(entry.linkageName, entry);
  }
  const types = new TypeReader();
  const kernels = module.functions
    .filter((entry) => entry.isKernel && entry.body)
    .flatMap((entry) => {
      const subprogram = subprograms.get(entry.name);
      const spellings = Object.keys(instances).filter((name) => instances[name] === entry.name);
      const templateArguments = /<.*>$/.exec(subprogram?.name ?? '')?.[0] ?? '';
      if (spellings.length === 0) spellings.push(qualifiedName(entry.name) + templateArguments);
      const signature = {
        parameters: readParameters(entry, subprogram, types),
        ...launchBounds(entry),
        ...(usesDynamicShared(entry, module) && { usesDynamicShared: true }),
      };
      return spellings.map((name) => ({ symbol: entry.name, signature: { name, ...signature } }));
    });
  return kernels.map((kernel) => nameOverload(kernel, kernels));
}

function readParameters(
  entry: PtxFunction,
  subprogram: DebugEntry | undefined,
  types: TypeReader,
): Parameter[] {
  const described = subprogram?.children.filter((child) => child.tag === TAG.parameter) ?? [];
  return entry.parameters.map((variable, index) => {
    const name = described[index]?.name;
    const isUnique = described.filter((other) => other.name === name).length === 1;
    const type = { ...types.read(described[index]?.type), size: variableBytes(variable) };
    return { name: name && isUnique ? name : `${name ?? 'arg'}${index}`, type };
  });
}

function launchBounds({ directives }: PtxFunction): Pick<Kernel, 'threads' | 'maxThreads'> {
  const [required, most] = [directives.get('reqntid'), directives.get('maxntid')];
  return {
    ...(required && { threads: [0, 1, 2].map((axis) => required[axis] ?? 1) as Triple }),
    ...(most && { maxThreads: elementCount(most) }),
  };
}

function namesIn(operand: Operand): string[] {
  if (operand.kind === 'name') return [operand.name];
  return operand.kind === 'address' && operand.base ? [operand.base] : [];
}

function usesDynamicShared(kernel: PtxFunction, { variables, functions }: Module): boolean {
  const dynamic = variables.filter(({ space, external }) => space === 'shared' && external);
  if (dynamic.length === 0) return false;
  const bodies = new Map(functions.flatMap(({ name, body }) => (body ? [[name, body]] : [])));
  // A set's iterator also visits what is added on the way, so this follows calls.
  const reached = new Set([kernel.name]);
  for (const name of reached) {
    for (const statement of flatten(bodies.get(name) ?? [])) {
      if (statement.kind !== 'instruction') continue;
      for (const used of statement.operands.flatMap(namesIn)) reached.add(used);
    }
  }
  return dynamic.some(({ name }) => reached.has(name));
}

/** Overloads are told apart by their parameter types: `scale(float*, int)`. */
function nameOverload(kernel: CompiledKernel, all: readonly CompiledKernel[]): CompiledKernel {
  const { name, parameters } = kernel.signature;
  if (all.filter((other) => other.signature.name === name).length === 1) return kernel;
  const types = parameters.map((parameter) => parameter.type.name).join(', ');
  return { ...kernel, signature: { ...kernel.signature, name: `${name}(${types})` } };
}
