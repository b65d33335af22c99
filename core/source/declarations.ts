import { withoutComments, codeOnly } from './scan.ts';

const KERNEL_CODE = /\b(?:__global__|__device__|__kernel|kernel)\b/;
const MAY_DECIDE_A_TYPE = /\b(?:constexpr|consteval|auto|struct|class|union|enum|typedef)\b/;

/** A source without the bodies of its kernels and device functions. If it stays the same, so do their parameters. */
export function declarationsOf(text: string): string {
  const [code, plain] = [codeOnly(text), withoutComments(text)];
  const kept: string[] = [];
  let [depth, from, headFrom, bodyFrom] = [0, 0, 0, -1];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark === '{' && depth++ === 0) {
      const head = code.slice(headFrom, index).slice(-2000);
      bodyFrom = startsKernelCode(head) ? index : -1;
    }
    // A macro that a body defines outlives it.
    if (
      mark === '}' &&
      --depth === 0 &&
      bodyFrom >= 0 &&
      !hasDirective(code.slice(bodyFrom, index))
    ) {
      kept.push(plain.slice(from, bodyFrom));
      from = index;
    }
    if (depth === 0) headFrom = index + 1;
  }
  return [...kept, plain.slice(from)]
    .join('')
    .replace(/ +/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim();
}

/** No type or constant outside such a function can depend on its body. */
function startsKernelCode(head: string): boolean {
  const last = head.slice(head.lastIndexOf('=') + 1).trimEnd();
  return last.endsWith(')') && KERNEL_CODE.test(last) && !MAY_DECIDE_A_TYPE.test(head);
}

function hasDirective(body: string): boolean {
  return /#(?!\s*pragma\s+unroll\b)/.test(body);
}
