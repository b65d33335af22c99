import {
  structPointedTo,
  uniformScalar,
  type Kernel,
  type ValueType,
} from '../../../core/signature.ts';
import type { SourceFile } from '../../../core/source/files.ts';
import type { OpenClKernelFacts, OpenClParameterFacts } from '../native.ts';
import { BUILTIN_TYPES } from './builtin-types.ts';
import { imageOrSampler } from './images.ts';
import type { TypeProbe } from './type-probe.ts';

/** Runs a probe's kernel. Undefined where this compiler cannot build it. */
export type RunProbe = (probe: TypeProbe) => Uint32Array | undefined;

const UNSIZED = /^(?:void|image\w+|sampler_t|queue_t)$|\*/;

function baseName({ typeName }: OpenClParameterFacts): string {
  return typeName
    .replace(/\s*\*\s*$/, '')
    .replace(/^unsigned (?=char|short|int|long)/, 'u')
    .replace(/^signed |^atomic_/, '');
}

export function readSignatures(
  kernels: readonly OpenClKernelFacts[],
  probe: TypeProbe,
  runProbe: RunProbe,
  files: readonly SourceFile[] = [],
): Kernel[] {
  const names = kernels.flatMap((kernel) => kernel.parameters.map(baseName));
  const readings = new Map(names.filter((n) => !UNSIZED.test(n)).map((n) => [n, probe.add(n)]));
  const answers = probe.size > 0 ? runProbe(probe) : undefined;

  const typeOf = (parameter: OpenClParameterFacts): ValueType => {
    const { typeName, space, isConst } = parameter;
    const name = baseName(parameter);
    const probed = answers && readings.get(name)?.(answers);
    const target = BUILTIN_TYPES.get(name) ?? probed ?? { kind: 'opaque', name, size: 0 };
    if (!typeName.includes('*')) return target;
    const readOnly = isConst === 1 || space === 'constant';
    return {
      kind: 'pointer',
      name: `${space} ${isConst && space !== 'constant' ? 'const ' : ''}${typeName}`,
      size: 8,
      space: space === 'local' ? 'local' : 'global',
      readOnly,
      scalar: uniformScalar(target),
      targetSize: Math.max(1, target.size),
      ...structPointedTo(target),
    };
  };
  return kernels.map(({ name, parameters, requiredThreads, maxThreads, localBytes }) => ({
    name,
    parameters: parameters.map((parameter) => ({
      name: parameter.name,
      type: imageOrSampler(parameter, name, files) ?? typeOf(parameter),
    })),
    ...(requiredThreads[0] > 0 && { threads: requiredThreads }),
    maxThreads,
    staticSharedBytes: localBytes,
  }));
}
