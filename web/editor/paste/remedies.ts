import { languageOfText } from '../../../core/source/language.ts';
import { codeOnly } from '../../../core/source/scan.ts';
import { withoutLineNumbers } from './line-numbers.ts';

/** Why a text that was copied from a tutorial does not compile, and the text as it should be. */
export interface Remedy {
  problem: string;
  fix?: { label: string; text: string };
}

const FENCE = /^[ \t]*```.*$/m;
const FENCED_BLOCK = /^[ \t]*```(.*)\n([^]*?)^[ \t]*```[ \t]*$/gm;
const NOT_SOURCE = /^\s*(?:\w*sh|shell|console|te?xt|output|python|json|c?make\w*)\b/i;
const LINE_OF_CODE = /[;{}][ \t]*$|^#include/m;
const NOTEBOOK_LINE =
  /^(?:%%\w|%(?:load_ext|cd|env|pip)\b|![ \t]*(?:nv[\w-]+|ncu|nsys|pip|\.\/\w+)\b(?![(.]))/;
const PYTHON_IMPORT = /^(?:import [\w.]+|from [\w.]+ import )/m;
const PYTHON_STRING = /(r?)("""|''')(?:\\?\n)?([^]*?)\2/gi;
const TEMPLATE_STRING = /`([^`]*)`/g;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'" };
const ENTITY = /&(lt|gt|amp|quot|#39);/g;
const ELLIPSIS_LINE = /^[ \t]*\.\.\.;?[ \t]*$/m;
const TORCH_HEADER = /^[ \t]*#[ \t]*include[ \t]*[<"](?:torch|ATen|c10)\/.*\n/gm;

function withoutLines(text: string, pattern: RegExp): string | undefined {
  const code = codeOnly(text).split('\n');
  const kept = text.split('\n').filter((_, at) => !pattern.test(code[at]!));
  return kept.length < code.length ? kept.join('\n') : undefined;
}

function markdown(text: string): Remedy | undefined {
  const unfenced = withoutLines(text, FENCE);
  if (unfenced === undefined) return undefined;
  const sources = [...text.matchAll(FENCED_BLOCK)]
    .filter(([, tag = '', body = '']) => !NOT_SOURCE.test(tag) && LINE_OF_CODE.test(body))
    .map(([, , body]) => body);
  // A block may also have been pasted into code, which must stay.
  const isArticle = sources.length > 0 && !LINE_OF_CODE.test(text.replace(FENCED_BLOCK, ''));
  return {
    problem: 'This is Markdown, with the code between ``` lines.',
    fix: { label: 'Keep only the code', text: isArticle ? sources.join('\n') : unfenced },
  };
}

function lineNumbers(text: string): Remedy | undefined {
  const plain = withoutLineNumbers(text);
  if (plain === undefined) return undefined;
  return {
    problem: "The listing's line numbers were copied too.",
    fix: { label: 'Remove the numbers', text: plain },
  };
}

function notebook(text: string): Remedy | undefined {
  const plain = withoutLines(text, NOTEBOOK_LINE);
  if (plain === undefined) return undefined;
  return {
    problem: 'Lines that start with % or ! are commands for a notebook, and not needed here.',
    fix: { label: 'Remove those lines', text: plain },
  };
}

function python(text: string): Remedy | undefined {
  const kernels = [...text.matchAll(PYTHON_STRING)]
    .map(([, raw, , body = '']) => (raw ? body : body.replace(/\\([\\"'])/g, '$1')))
    .filter(languageOfText);
  if (kernels.length > 0) {
    return {
      problem: 'This is Python, which does not run here. The kernel in its string does.',
      fix: { label: 'Keep only the kernel', text: kernels.join('\n') },
    };
  }
  if (!PYTHON_IMPORT.test(codeOnly(text))) return undefined;
  return {
    problem:
      "This is Python. Kernels run here in CUDA C++, OpenCL C or WGSL, but not Numba's or Triton's.",
  };
}

function javascript(text: string): Remedy | undefined {
  const shader = [...text.matchAll(TEMPLATE_STRING)].find(
    ([, body = '']) => languageOfText(body) === 'wgsl' && body.includes('{'),
  )?.[1];
  if (!shader) return undefined;
  return {
    problem: 'This is JavaScript, which is not needed here. The shader in its string runs alone.',
    fix: { label: 'Keep only the shader', text: shader.replace(/^\n/, '') },
  };
}

function entities(text: string): Remedy | undefined {
  // One alone may be meant: `mask&lt;` is C.
  if ((codeOnly(text).match(ENTITY)?.length ?? 0) < 2) return undefined;
  return {
    problem: 'A web page left escapes such as &lt; in this code.',
    fix: {
      label: 'Restore the characters',
      text: text.replace(ENTITY, (_, name: string) => ENTITIES[name]!),
    },
  };
}

/** A CUDA kernel, and after it host code that was never meant to be built by itself. */
function excerpt(text: string): Remedy | undefined {
  const code = codeOnly(text);
  const kernelAt = code.lastIndexOf('__global__');
  if (kernelAt < 0) return undefined;
  let [depth, end, hasStrayLaunch] = [0, 0, false];
  for (const { 0: mark, index } of code.slice(kernelAt).matchAll(/[{}]|<<</g)) {
    if (mark === '{') depth++;
    else if (mark === '}' && --depth === 0) end ||= kernelAt + index + 1;
    else if (mark === '<<<' && depth === 0) hasStrayLaunch = true;
  }
  if (end === 0) return undefined;
  const head = text.slice(0, end);
  const kernel = head.replace(TORCH_HEADER, '');
  const reason =
    (kernel !== head && 'needs PyTorch') ||
    (ELLIPSIS_LINE.test(code.slice(end)) && 'has parts left out, where it says "..."') ||
    (hasStrayLaunch && 'is outside any function');
  if (!reason) return undefined;
  return {
    problem: `The host code ${reason}. The kernel can run alone.`,
    fix: { label: 'Keep only the kernel', text: `${kernel}\n` },
  };
}

/** For a text that a compiler has refused. Where several apply, this is the outermost. */
export function remedyFor(text: string): Remedy | undefined {
  for (const find of [markdown, lineNumbers, notebook, python, javascript, entities, excerpt]) {
    const remedy = find(text);
    if (remedy) return remedy;
  }
  return undefined;
}
