import { codeOnly } from '../../core/source/scan.ts';

/** The name is the first before a bracket that is not an attribute's. */
const KERNEL_HEAD =
  /(?:\b(?:__global__|__kernel|kernel)|@compute)\b[^{;]{0,300}?(?<![\w@(])([A-Za-z]\w*)\s*\(/;

/** The first kernel's name, as well as it can be told before a compile. */
export function kernelNameIn(text: string): string | undefined {
  return KERNEL_HEAD.exec(codeOnly(text))?.[1];
}
