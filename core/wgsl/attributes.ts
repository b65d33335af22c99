import { evaluate, launchScope } from '../launch/scope.ts';
import { DEFAULT_LIMITS } from '../limits.ts';
import { splitList } from '../source/lists.ts';
import { withoutWgslComments } from './comments.ts';

const ATTRIBUTE =
  /@\s*(workgroup_size|group|binding|align|size|id)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/g;
const DECLARATION = /\b(const|override)\s+(\p{XID_Continue}+)[^=;]*(?:=([^;]+))?/gu;

/** Stands for a workgroup size that could not be worked out. */
export const UNKNOWN_SIZE = 0;

function asExpression(wgsl: string): string {
  const plain = wgsl
    .replace(/\b(0x[\da-f]+|\d+)[iu]\b/gi, '$1')
    .replace(/\b[iu]32\s*\(/g, 'trunc(');
  return `trunc(${plain})`;
}

/** The reflection library reads only literals in attributes, so consts and overrides are worked out first. */
export function withLiteralAttributes(source: string, defines: Record<string, number>): string {
  const code = withoutWgslComments(source);
  const declared = [...code.matchAll(DECLARATION)].map(([, kind, name = '', value = '']) => {
    const isSet = kind === 'override' && Object.hasOwn(defines, name);
    return [name, isSet ? defines[name]! : asExpression(value)] as const;
  });
  const scope = launchScope(
    { constants: Object.fromEntries(declared), steps: [] },
    DEFAULT_LIMITS,
    () => undefined,
  );
  return code.replace(ATTRIBUTE, (whole, name: string, list: string) => {
    try {
      const parts = splitList(list, 'expressions').filter((part) => part !== '');
      return `@${name}(${parts.map((part) => evaluate(asExpression(part), name, scope)).join(', ')})`;
    } catch {
      return name === 'workgroup_size' ? `@${name}(${UNKNOWN_SIZE})` : whole;
    }
  });
}
