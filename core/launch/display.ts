import { z } from '../zod.ts';

/** The parts of a launch that say how to show it. They never change a result. */

export const viewSchema = z.enum(['table', 'line', 'histogram', 'heatmap', 'image', 'points']);
export type View = z.infer<typeof viewSchema>;

export const sliderSchema = z.strictObject({
  min: z.number(),
  max: z.number(),
  step: z.number().positive().optional(),
});
export type Slider = z.infer<typeof sliderSchema>;

/** A frame of `buffer` is taken after every `every` passes of the outermost loops. */
export const animationSchema = z.strictObject({
  buffer: z.string(),
  every: z.int().positive().optional(),
});
export type Animation = z.infer<typeof animationSchema>;
