import { withLiteralAttributes } from '../../../core/wgsl/attributes.ts';

/** Rewrites WGSL into what wgsl_reflect's interpreter follows rightly. Every line keeps its number. */

export interface Adapted {
  code: string;
  /** The variables whose accesses can race. */
  spaces: Map<string, 'workgroup' | 'storage'>;
  /** Lone values that were made arrays of one, since only arrays and structs are bound and tracked. */
  wrapped: Set<string>;
}

const BEYOND_IT: [RegExp, string][] = [
  [/\b(?:subgroup|quad)[A-Z]\w*\s*\(/, 'subgroup operations'],
  [/\btexture[A-Z]\w*\s*\(/, 'textures'],
  [/\bptr\s*<\s*(?:workgroup|storage)\b/, 'pointers to shared or storage memory'],
  [/\blet\s+\w+\s*=\s*&/, 'pointers that are kept in a let'],
  [/\bworkgroupUniformLoad\b/, 'workgroupUniformLoad inside an expression'],
  [/\bf16\b|\b(?:vec|mat\dx)\dh\b/, 'f16'],
];

const MODULE_VARIABLE =
  /\bvar\s*<\s*(workgroup|uniform|storage(?:[^>]*[^>\s])?)\s*>\s*(\w+)\s*:([^;]+);/g;
const LONE_VALUE = /^\s*(?:[fiu]32|bool|atomic|vec\d\w?|mat\dx\d\w?)\b/;
const UNIFORM_LOAD = /\b((?:let|var)\s[^=;]+=)\s*workgroupUniformLoad\s*\(\s*&([^;]+)\)\s*;/g;

const lineBreaksOf = (text: string): string => text.replace(/[^\n]/g, '');
const usesOf = (name: string): RegExp => new RegExp(`(?<![.\\w])${name}\\b`, 'g');

/** Gives what the detector cannot follow, where the source has such a thing. */
export function adapt(source: string, defines: Record<string, number>): Adapted | string {
  let code = withAttributesKeepingLines(source, defines).replace(
    UNIFORM_LOAD,
    'workgroupBarrier(); $1 $2; workgroupBarrier();',
  );
  const obstacle = BEYOND_IT.find(([pattern]) => pattern.test(code));
  if (obstacle) return obstacle[1];

  const adapted: Adapted = { code, spaces: new Map(), wrapped: new Set() };
  code = withOwnParameterNames(withPrivatesInKernels(withOverridesFixed(code, defines)));
  for (const [, space = '', name = '', type = ''] of [...code.matchAll(MODULE_VARIABLE)]) {
    if (space === 'workgroup') adapted.spaces.set(name, space);
    else if (space.includes('read_write')) adapted.spaces.set(name, 'storage');
    if (!LONE_VALUE.test(type)) continue;
    if (new RegExp(`\\b(?:let|var|const)\\s+${name}\\b`).test(code))
      return `a local variable that hides ${name}`;
    adapted.wrapped.add(name);
    code = code
      .replace(new RegExp(`${usesOf(name).source}(?!\\s*:)`, 'g'), `${name}[0]`)
      .replace(MODULE_VARIABLE, (whole, _, declared) =>
        declared === name ? `${whole.slice(0, whole.indexOf(':'))}: array<${type}, 1>;` : whole,
      );
  }
  // It would run a barrier that begins a block without stopping there.
  return {
    ...adapted,
    code: code.replace(/\b(?:workgroup|storage)Barrier\b/g, 'let barrier_pause = 0; $&'),
  };
}

function withAttributesKeepingLines(source: string, defines: Record<string, number>): string {
  const joined = source.replace(
    /@\s*workgroup_size\s*\([^()]*\)/g,
    (whole) => whole.replaceAll('\n', ' ') + lineBreaksOf(whole),
  );
  return withLiteralAttributes(joined, defines);
}

/** It sizes arrays before it applies overrides. */
function withOverridesFixed(code: string, defines: Record<string, number>): string {
  return code.replace(
    /(?:@id\(\d+\)\s*)?\boverride\s+(\w+)\s*(?::\s*(\w+)\s*)?(?:=([^;]+))?;/g,
    (whole, name: string, type: string | undefined, initial: string | undefined) => {
      const value = initial ?? '0';
      const given = Object.hasOwn(defines, name) ? defines[name]! : undefined;
      const kind = type ?? (/\./.test(value) ? 'f32' : /u\s*$/.test(value) ? 'u32' : 'i32');
      const literal = kind === 'bool' ? given !== 0 : kind === 'f32' ? `f32(${given})` : given;
      const text = given === undefined ? value.replaceAll('\n', ' ') : literal;
      return `const ${name}: ${kind} = ${text};${lineBreaksOf(whole)}`;
    },
  );
}

/** It has one copy of a module's variable for all invocations, but a function sees its caller's variables. */
function withPrivatesInKernels(code: string): string {
  let declarations = '';
  const rest = code.replace(/\bvar\s*<\s*private\s*>([^;]+;)/g, (whole, tail: string) => {
    declarations += ` var ${tail.replaceAll('\n', ' ')}`;
    return lineBreaksOf(whole);
  });
  return rest.replace(/@compute[^{]*\{/g, (head) => head + declarations);
}

/** It binds each parameter before it works out the next argument, so `f(y, x)` would go wrong. */
function withOwnParameterNames(code: string): string {
  return code
    .split(/(?=\bfn\s)/)
    .map((part, index) => {
      const [open, end] = [part.indexOf('{'), endOfBlock(part)];
      const head = part.slice(0, open);
      if (!/^fn\s/.test(part) || head.includes('@builtin')) return part;
      const renamed = [...head.matchAll(/\b(\w+)\s*:/g)].reduce(
        (text, [, name]) => text.replace(usesOf(name!), `${name}_${index}`),
        part.slice(0, end),
      );
      return renamed + part.slice(end);
    })
    .join('');
}

function endOfBlock(code: string): number {
  let depth = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return index;
  }
  return code.length;
}
