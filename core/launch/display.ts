import type { Warn } from '../diagnostics.ts';
import { own } from '../validation.ts';
import { didYouMean, listNames } from '../wording.ts';
import { z } from '../zod.ts';
import type { Launch } from './schema.ts';

/** The parts of a launch that say how to show it. They never change a result. */

export const VIEWS = ['table', 'line', 'histogram', 'heatmap', 'image', 'points'] as const;
export const viewSchema = z.enum(VIEWS, `must be one of ${listNames(VIEWS, 'or')}`);
export type View = z.infer<typeof viewSchema>;

function onlyKnown(fields: string): { error: (issue: { code: string }) => string } {
  return {
    error: ({ code }) =>
      code === 'unrecognized_keys'
        ? `is not a known field. Use ${fields}`
        : `must be an object with ${fields}`,
  };
}

const bound = z.number('must be a number');

export const sliderSchema = z.strictObject(
  { min: bound, max: bound, step: bound.positive('must be above 0').optional() },
  onlyKnown('min, max and step'),
);
export type Slider = z.infer<typeof sliderSchema>;

/** A frame of `buffer` is taken after every `every` passes of the outermost loops. */
export const animationSchema = z.strictObject(
  {
    buffer: z.string("must be a buffer's name"),
    every: z.int('must be a whole number').positive('must be at least 1').optional(),
  },
  onlyKnown('buffer and every'),
);
export type Animation = z.infer<typeof animationSchema>;

export const MOST_FRAMES = 1001;

/** The table of the launch that holds what a slider moves. */
export function homeOf(launch: Launch, name: string): 'constants' | 'defines' | undefined {
  return (['constants', 'defines'] as const).find((home) => own(launch[home], name) !== undefined);
}

/** The buffer that holds `name`, which may be a field such as `p.x`. */
export function holderOf(name: string): string {
  return name.split('.')[0]!;
}

/** Whether `name` is `whole`, or one of its fields. */
export function isWithin(name: string, whole: string | undefined): boolean {
  return whole !== undefined && (name === whole || name.startsWith(`${whole}.`));
}

/** A slider goes with its constant, and an animation with its buffer or its last loop. */
export function withoutLostDisplay(before: Launch, after: Launch): Launch {
  const { sliders = {}, animation, ...rest } = after;
  const kept = Object.entries(sliders).filter(
    ([name]) => homeOf(after, name) ?? !homeOf(before, name),
  );
  const plays = ({ buffers, steps }: Launch): boolean =>
    own(buffers, holderOf(animation?.buffer ?? '')) !== undefined &&
    steps.some((step) => 'repeat' in step);
  return {
    ...rest,
    ...(kept.length > 0 && { sliders: Object.fromEntries(kept) }),
    ...(animation && (plays(after) || !plays(before)) && { animation }),
  };
}

/** These are only warnings, since the run itself is sound. */
export function checkDisplay(launch: Launch, warn: Warn): void {
  const { sliders = {}, animation, buffers = {}, constants, defines, steps } = launch;
  for (const [name, { min, max }] of Object.entries(sliders)) {
    const field = `sliders.${name}`;
    const guess = didYouMean(name, Object.keys({ ...constants, ...defines }));
    if (!homeOf(launch, name)) warn(field, 'no-slider', `there is no constant ${name}.${guess}`);
    else if (min >= max) warn(`${field}.max`, 'no-slider', `must be above min, which is ${min}.`);
  }
  if (!animation) return;
  const { buffer } = animation;
  if (own(buffers, holderOf(buffer)) === undefined) {
    const message = `there is no buffer ${buffer}.${didYouMean(buffer, Object.keys(buffers))}`;
    warn('animation.buffer', 'no-animation', message);
  } else if (!steps.some((step) => 'repeat' in step)) {
    warn('animation', 'no-animation', 'frames are taken between passes, and no step is a loop.');
  }
}
