import { codeOnly } from '../../../core/source/scan.ts';
import { kernelNameIn } from '../../state/kernel-name.ts';

const TEMPLATE_HEAD = /\btemplate\s*<([^{;]{1,500}?)>[\w\s]{0,60}\b__global__\b/;

function guessArgument(parameter: string): string {
  if (/\b(?:typename|class)\b/.test(parameter)) return 'float';
  return /\bbool\b/.test(parameter) ? 'true' : '16';
}

/** An instance of the first kernel template, such as `scale<float, 16>`, for its author to correct. */
export function guessInstance(text: string): string | undefined {
  const head = TEMPLATE_HEAD.exec(codeOnly(text));
  const name = head && kernelNameIn(text.slice(head.index));
  if (!name) return undefined;
  const needed = head[1]!.split(',').filter((parameter) => !parameter.includes('='));
  return `${name}<${needed.map(guessArgument).join(', ')}>`;
}
