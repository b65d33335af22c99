import { homeOf, type Slider } from '../launch/display.ts';
import type { Launch } from '../launch/schema.ts';
import { isFloat } from '../scalar.ts';
import type { Kernel, ValueType } from '../signature.ts';
import { roundStep } from './histogram.ts';

const NOTCHES = 200;

function scalarsNamed(wanted: string, name: string, type: ValueType): boolean[] {
  if (type.kind === 'struct')
    return type.fields.flatMap((field) => scalarsNamed(wanted, field.name, field.type));
  return type.kind === 'scalar' && name === wanted ? [isFloat(type.scalar)] : [];
}

/** Whether the kernels take this constant as a float. Undefined where none takes it by its name. */
function takenAsFloat(name: string, kernels: readonly Kernel[]): boolean | undefined {
  const uses = kernels
    .flatMap(({ parameters }) => parameters)
    .flatMap((parameter) => scalarsNamed(name, parameter.name, parameter.type));
  return uses.length > 0 ? uses.every(Boolean) : undefined;
}

/** A first range for a constant, with its value in the middle or on one of its steps. */
export function sliderAround(name: string, value: number, kernels: readonly Kernel[]): Slider {
  const isWhole = Number.isInteger(value) && !takenAsFloat(name, kernels);
  const reach = Math.min(2 * Math.abs(value), Number.MAX_VALUE);
  // A whole number above 0 is most often a size, which cannot be 0.
  if (isWhole && value > 0) return { min: 1, max: Math.max(10, reach), step: 1 };
  if (isWhole)
    return { min: value < 0 ? -Math.max(10, reach) : 0, max: Math.max(10, reach), step: 1 };
  const max = roundStep(reach || 1);
  return { min: value > 0 ? 0 : -max, max, step: roundStep(max / NOTCHES) };
}

export interface LiveSlider extends Slider {
  name: string;
  home: 'constants' | 'defines';
  step: number;
  /** Undefined while the constant is an expression. */
  value: number | undefined;
}

/** The sliders that can be moved. `checkDisplay` warns of the others. */
export function slidersOf(launch: Launch, kernels: readonly Kernel[]): LiveSlider[] {
  return Object.entries(launch.sliders ?? {}).flatMap(([name, { min, max, step }]) => {
    const home = homeOf(launch, name);
    if (!home || min >= max) return [];
    const given = launch[home]![name]!;
    const value =
      String(given).trim() && Number.isFinite(Number(given)) ? Number(given) : undefined;
    const looksWhole = Number.isInteger(min) && Number.isInteger(max) && max - min > 2;
    const isWhole = !(takenAsFloat(name, kernels) ?? !looksWhole);
    step ??= isWhole ? 1 : roundStep(max / NOTCHES - min / NOTCHES);
    return [{ name, home, min, max, step, value }];
  });
}
