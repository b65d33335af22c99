import {
  kernelSteps,
  isLoop,
  type Launch,
  type KernelStep,
  type Quantity,
  type Step,
} from '../launch/schema.ts';
import { findKernel, type Kernel } from '../signature.ts';
import { isRecord } from '../validation.ts';

/** The numbers of a launch that can be swept, and the launch for each value. */

const MOST_VALUES = 32;

export interface Knob {
  name: string;
  value: number;
  /** Values worth trying. */
  suggested: number[];
  set(value: number): Launch;
}

const BLOCK_SIZES = { 1: [32, 64, 128, 256, 512, 1024], 2: [4, 8, 16, 32] };
const blockSizesFor = ({ threads }: KernelStep): number[] =>
  BLOCK_SIZES[threads!.length > 1 ? 2 : 1];

export function knobsOf(launch: Launch, kernels: readonly Kernel[]): Knob[] {
  const steps = kernelSteps(launch.steps);
  const named = (['defines', 'constants'] as const).flatMap((home) =>
    Object.entries(launch[home] ?? {}).flatMap(([name, given]): Knob[] => {
      const value = Number(given);
      if (!Number.isFinite(value) || String(given).trim() === '') return [];
      const sized = steps.find(({ threads }) => threads?.[0] === name);
      const around = [1 / 4, 1 / 2, 1, 2, 4].map((factor) => factor * value);
      const nearby = Number.isInteger(value) ? around.map(Math.ceil) : around;
      const suggested = sized ? blockSizesFor(sized) : [...new Set(nearby)];
      const set = (to: number): Launch => ({ ...launch, [home]: { ...launch[home], [name]: to } });
      return [{ name, value, suggested, set }];
    }),
  );
  const blocks = steps.flatMap((step, index): Knob[] => {
    const [value, ...others] = step.threads ?? [];
    const isFixed = findKernel(kernels, step.kernel)?.threads !== undefined;
    if (typeof value !== 'number' || isFixed || others.some((size) => size !== value)) return [];
    const of = steps.length > 1 ? ` of step ${index + 1}, ${step.kernel}` : '';
    const set = (to: number): Launch => ({
      ...launch,
      steps: replacing(launch.steps, step, withBlockSize(step, value, to)),
    });
    return [{ name: `block size${of}`, value, suggested: blockSizesFor(step), set }];
  });
  const isDefine = ({ name }: Knob): boolean => Object.hasOwn(launch.defines ?? {}, name);
  return [...named.filter(isDefine), ...blocks, ...named.filter((knob) => !isDefine(knob))];
}

function replacing(steps: readonly Step[], old: KernelStep, fresh: KernelStep): Step[] {
  return steps.map((step) =>
    isLoop(step)
      ? { ...step, steps: replacing(step.steps, old, fresh) }
      : step === old
        ? fresh
        : step,
  );
}

/** The grid keeps covering as many threads, and shared memory that is sized by the block follows it. */
function withBlockSize(step: KernelStep, from: number, to: number): KernelStep {
  const literal = new RegExp(`(?<![\\w.])${from}(?![\\w.])`);
  const follow = (size: Quantity): Quantity =>
    typeof size === 'string' && literal.test(size) ? size.replace(literal, String(to)) : size;
  const cover = (count: Quantity, axis: number): Quantity => {
    if (axis >= step.threads!.length || to === from) return count;
    if (typeof count === 'number') return Math.ceil((count * from) / to);
    const isByBlock = new RegExp(`^cdiv\\([^,()]*,\\s*${from}\\)$`).test(count.trim());
    return isByBlock
      ? count.replace(/\d+\)\s*$/, `${to})`)
      : `cdiv(floor(${count}) * ${from}, ${to})`;
  };
  const perBlock = from ** step.threads!.length;
  const scale = (bytes: Quantity): Quantity =>
    typeof bytes === 'number' && bytes % perBlock === 0
      ? (bytes / perBlock) * to ** step.threads!.length
      : follow(bytes);
  const args = Object.entries(step.args ?? {}).map(([name, given]) =>
    isRecord(given) && 'localBytes' in given
      ? [name, { localBytes: scale(given.localBytes as Quantity) }]
      : [name, given],
  );
  return {
    ...step,
    threads: step.threads!.map(() => to),
    ...(step.groups && { groups: step.groups.map(cover) }),
    ...(step.sharedBytes !== undefined && { sharedBytes: scale(step.sharedBytes) }),
    ...(step.args && { args: Object.fromEntries(args) as KernelStep['args'] }),
  };
}

/** A string says what is wrong with the list. */
export function parseValues(text: string): number[] | string {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const wrong = words.find((word) => !Number.isFinite(Number(word)));
  if (wrong !== undefined) return `${wrong} is not a number.`;
  const values = [...new Set(words.map(Number))].sort((a, b) => a - b);
  if (values.length < 2) return 'Give two values or more, such as 64, 128, 256.';
  return values.length > MOST_VALUES ? `Give ${MOST_VALUES} values at most.` : values;
}
