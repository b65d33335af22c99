import { ADDRESS_MODES, FILTERS } from '../image.ts';
import type { Kernel, ValueType } from '../signature.ts';
import { findKernel } from '../signature.ts';
import { isRecord, own } from '../validation.ts';
import { kernelSteps, type Launch } from './schema.ts';

/** Where a launch's buffers and constants are referred to. */

// Not the exponent of a number, and not a function.
const NAME = /(?<![\p{L}\p{N}_.])[\p{L}_][\p{L}\p{N}_]*(?![\p{L}\p{N}_]|\s*\()/gu;

const LABELS = ['type', 'file', 'kernel', 'view', 'column', 'columns', 'separator'];

function isSamplerMode(key: string, value: unknown): boolean {
  const modes: readonly unknown[] =
    key === 'filter' ? FILTERS : key === 'address' ? ADDRESS_MODES : [];
  return modes.includes(value);
}

/** A copy with every expression and buffer reference passed through `change`. */
function mapReferences<T>(value: T, change: (text: string) => string, isSpec = true): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value))
    return value.map((item: unknown) => mapReferences(item, change, isSpec)) as T;
  if (!isRecord(value)) return value;
  const members = Object.entries(value).map(([key, inner]) => {
    const isLabel = isSpec ? LABELS.includes(key) && !isRecord(inner) : isSamplerMode(key, inner);
    const holdsNames = ['args', 'constants', 'defines', 'symbols'].includes(key);
    return [key, isLabel ? inner : mapReferences(inner, change, isSpec && !holdsNames)];
  });
  return Object.fromEntries(members) as T;
}

export function namesIn(part: unknown): Set<string> {
  const names = new Set<string>();
  mapReferences(part, (text) => {
    for (const [name] of text.matchAll(NAME)) names.add(name);
    return text;
  });
  return names;
}

/** The names that a parameter with no argument takes its value from. */
export function impliedNames(name: string, type: ValueType): string[] {
  if (type.kind !== 'struct') return [name];
  return [name, ...type.fields.flatMap((field) => impliedNames(field.name, field.type))];
}

/** What the steps reach: directly, through a parameter's own name, or through other expressions. */
export function reachableNames(launch: Launch, kernels: readonly Kernel[]): Set<string> {
  const { steps, symbols, defines } = launch;
  const names = namesIn({ steps, symbols, defines });
  for (const step of kernelSteps(steps)) {
    for (const { name, type } of findKernel(kernels, step.kernel)?.parameters ?? []) {
      if (own(step.args, name) !== undefined) continue;
      for (const implied of impliedNames(name, type)) names.add(implied);
    }
  }
  for (const name of names) {
    for (const used of namesIn(own(launch.buffers, name) ?? own(launch.constants, name)))
      names.add(used);
  }
  return names;
}

/** The constants and buffers that working out `part` needs. Of a buffer, only its shape can be. */
export function neededFor(part: unknown, launch: Launch): Set<string> {
  const names = namesIn(part);
  for (const name of names) {
    const source = own(launch.constants, name) ?? own(launch.defines, name);
    for (const used of namesIn([source, own(launch.buffers, name)?.shape])) names.add(used);
  }
  return names;
}

export function isDefined(launch: Launch, name: string): boolean {
  const tables: (Record<string, unknown> | undefined)[] = [
    launch.buffers,
    launch.constants,
    launch.defines,
  ];
  return tables.some((table) => own(table, name) !== undefined);
}

export function renameKey<T>(
  table: Record<string, T>,
  from: string,
  to: string,
): Record<string, T> {
  return Object.fromEntries(
    Object.entries(table).map(([key, value]) => [key === from ? to : key, value]),
  );
}

/**
 * Renames a buffer, constant or define everywhere. Parameters that took it by its name keep it. With no
 * signatures, every step is taken to have such a parameter, until the launch next follows the source.
 */
export function rename(
  launch: Launch,
  from: string,
  to: string,
  kernels: readonly Kernel[] | undefined,
): Launch {
  const next = mapReferences(launch, (text) =>
    text.replace(NAME, (name) => (name === from ? to : name)),
  );
  if (next.buffers) next.buffers = renameKey(next.buffers, from, to);
  if (next.constants) next.constants = renameKey(next.constants, from, to);
  if (next.defines) next.defines = renameKey(next.defines, from, to);
  if (next.sliders) next.sliders = renameKey(next.sliders, from, to);
  for (const step of kernelSteps(next.steps)) {
    const takesIt =
      !kernels || findKernel(kernels, step.kernel)?.parameters.some(({ name }) => name === from);
    if (takesIt && own(step.args, from) === undefined) step.args = { ...step.args, [from]: to };
  }
  return next;
}
