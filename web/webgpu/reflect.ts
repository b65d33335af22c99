import { ResourceType, WgslReflect, type VariableInfo } from 'wgsl_reflect';
import type { Triple } from '../../core/device.ts';
import { evaluate, launchScope } from '../../core/launch/scope.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { uniformScalar, type Kernel, type Parameter } from '../../core/signature.ts';
import { codeOnly } from '../../core/source/scan.ts';
import { openEndStride, valueTypeOf } from './types.ts';

export interface Binding {
  group: number;
  binding: number;
  type: GPUBufferBindingType;
}

export interface EntryPoint {
  signature: Kernel;
  /** One for each parameter. */
  bindings: Binding[];
}

export interface Reflection {
  entryPoints: EntryPoint[];
  /** The defines that are overrides, keyed as a pipeline wants them. */
  constants: Record<string, number>;
}

/** `source` has already compiled. A kernel's parameters are the bindings that it uses. */
export function reflect(source: string, defines: Record<string, number>): Reflection {
  const { entry, overrides } = new WgslReflect(source);
  const entryPoints = entry.compute.map(({ name, resources }): EntryPoint => {
    const used = resources.toSorted((a, b) => a.group - b.group || a.binding - b.binding);
    const threads = workgroupSize(codeOnly(source), name, defines);
    return {
      signature: { name, parameters: used.map(parameterOf), ...(threads && { threads }) },
      bindings: used.map((each) => ({
        group: each.group,
        binding: each.binding,
        type: bindingType(each),
      })),
    };
  });
  const constants = overrides
    .filter(({ name }) => Object.hasOwn(defines, name))
    .map(({ name, id, attributes }) => {
      const hasId = attributes?.some((attribute) => attribute.name === 'id');
      return [hasId ? String(id) : name, defines[name]!] as const;
    });
  return { entryPoints, constants: Object.fromEntries(constants) };
}

function bindingType({ resourceType, access }: VariableInfo): GPUBufferBindingType {
  if (resourceType === ResourceType.Uniform) return 'uniform';
  return access === 'read_write' ? 'storage' : 'read-only-storage';
}

function parameterOf(variable: VariableInfo): Parameter {
  const { name } = variable;
  const type = valueTypeOf(variable.type);
  const readOnly = bindingType(variable) !== 'storage';
  const stride = openEndStride(type);
  if (type.kind === 'opaque') return { name, type };
  const isLongArray = type.kind === 'array' && type.name.startsWith('array');
  if (readOnly && stride === undefined && !isLongArray) return { name, type, acceptsBuffer: true };
  return {
    name,
    type: {
      kind: 'pointer',
      name: type.name,
      size: 0,
      space: 'global',
      readOnly,
      scalar: uniformScalar(type),
      targetSize: stride ?? type.size,
      ...(stride === undefined && { fixedBytes: type.size }),
    },
  };
}

/** Reflection gives only literal sizes, so consts and overrides are worked out as launch expressions. */
function workgroupSize(
  code: string,
  kernel: string,
  defines: Record<string, number>,
): Triple | undefined {
  const asExpression = (text: string): string =>
    `trunc(${text.replace(/\b(0x[\da-f]+|\d+)[iu]\b/gi, '$1').replace(/\b[iu]32\s*\(/g, 'trunc(')})`;
  const declarations = code.matchAll(/\b(const|override)\s+(\w+)[^=;]*(?:=([^;]+))?;/g);
  const constants = [...declarations].map(([, kind, name = '', value = '']) => {
    const isSet = kind === 'override' && Object.hasOwn(defines, name);
    return [name, isSet ? defines[name]! : asExpression(value)] as const;
  });
  const head = code.split(new RegExp(`\\bfn\\s+${kernel}\\s*\\(`))[0]!;
  const attribute = head.slice(head.lastIndexOf('@workgroup_size'));
  const sizes = /\(([^@]*)\)/.exec(attribute)?.[1]?.split(/,(?![^(]*\))/) ?? [];
  try {
    const scope = launchScope(
      { constants: Object.fromEntries(constants), steps: [] },
      DEFAULT_LIMITS,
      () => undefined,
    );
    return [0, 1, 2].map((axis) =>
      evaluate(asExpression(sizes[axis]?.trim() || '1'), '', scope),
    ) as Triple;
  } catch {
    // The launch then has to give the size.
    return undefined;
  }
}
