import { findKernel, type Kernel, type Parameter, type PointerType } from '../signature.ts';
import type { SourceFile } from '../source/files.ts';
import { own } from '../validation.ts';
import { z } from '../zod.ts';
import { inferLaunch } from './infer.ts';
import { impliedNames, isDefined, namesIn, reachableNames, rename, renameKey } from './names.ts';
import {
  bufferSchema,
  kernelSteps,
  launchSchema,
  type ArgumentValue,
  type BufferSpec,
  type KernelStep,
  type Launch,
} from './schema.ts';
import { layoutOf, structToInfer } from './structs.ts';

/** What was typed for parameters and kernels that have left the source, kept for their return. */
export const shelfSchema = z.object({
  buffers: z.record(z.string(), bufferSchema),
  constants: z.record(z.string(), z.union([z.number(), z.string()])),
  args: z.record(z.string(), z.custom<ArgumentValue>()),
  launches: z.array(launchSchema),
});
export type Shelf = z.infer<typeof shelfSchema>;

export const emptyShelf = (): Shelf => ({ buffers: {}, constants: {}, args: {}, launches: [] });

export interface Edit {
  /** The signatures that the launch was written for, where they are known. */
  before: readonly Kernel[] | undefined;
  after: readonly Kernel[];
  files: readonly SourceFile[];
  /** The whole source was pasted over, so a kernel with a new name is a new kernel. */
  replaced: boolean;
}

const MOST_SHELVED_LAUNCHES = 20;

/** Brings a launch into line with an edited source. Neither argument is changed. */
export function followEdit(
  launch: Launch | undefined,
  shelf: Shelf,
  edit: Edit,
): { launch: Launch | undefined; shelf: Shelf } {
  const [first] = edit.after;
  if (!first) return { launch, shelf };
  const kept = structuredClone(shelf);
  const current = launch && structuredClone(launch);
  if (current && followKernelNames(current, edit)) {
    return { launch: new Follower(current, kept, edit).follow(), shelf: kept };
  }
  const fits = (other: Launch): boolean => isWrittenFor(other, edit.after);
  const [earlier] =
    launch && kept.launches.some(fits)
      ? kept.launches.splice(kept.launches.findLastIndex(fits), 1)
      : [];
  if (launch) kept.launches = [...kept.launches, launch].slice(-MOST_SHELVED_LAUNCHES);
  const next = earlier
    ? new Follower(earlier, kept, { ...edit, before: undefined }).follow()
    : inferLaunch(first, edit.files);
  return { launch: next, shelf: kept };
}

/** Follows a renamed kernel. False where the launch is for some other source altogether. */
function followKernelNames(launch: Launch, { before, after, replaced }: Edit): boolean {
  const steps = kernelSteps(launch.steps);
  const lost = steps.filter((step) => !findKernel(after, step.kernel));
  const arrivals = after.filter(({ name }) => !before || !findKernel(before, name));
  const [arrival] = arrivals;
  if (arrival && arrivals.length === 1 && new Set(lost.map((step) => step.kernel)).size === 1) {
    const isSame = !replaced && suppliedShare(launch, lost[0]!, arrival) >= 1 / 2;
    if (isSame) for (const step of lost) step.kernel = arrival.name;
  }
  return replaced
    ? isWrittenFor(launch, after)
    : steps.some((step) => findKernel(after, step.kernel));
}

/** A name alone proves little, since half of all kernels are called main or add. */
function isWrittenFor(launch: Launch, kernels: readonly Kernel[]): boolean {
  return kernelSteps(launch.steps).every((step) => {
    const kernel = findKernel(kernels, step.kernel);
    return kernel !== undefined && suppliedShare(launch, step, kernel) > 2 / 3;
  });
}

function suppliedShare(launch: Launch, step: KernelStep, { parameters }: Kernel): number {
  const isSupplied = ({ name, type }: Parameter): boolean =>
    own(step.args, name) !== undefined ||
    impliedNames(name, type).some((each) => isDefined(launch, each));
  return parameters.length === 0 ? 1 : parameters.filter(isSupplied).length / parameters.length;
}

class Follower {
  constructor(
    private launch: Launch,
    private readonly shelf: Shelf,
    private readonly edit: Edit,
  ) {}

  follow(): Launch {
    const { before, after } = this.edit;
    // A kernel that was renamed is compared with the one that stood in its place.
    const earlier = after.flatMap((kernel, index) => {
      const was = before && (findKernel(before, kernel.name) ?? before[index]);
      return was ? [{ ...was, name: kernel.name }] : [];
    });
    const wasInUse = before && reachableNames(this.launch, earlier);
    for (const kernel of after) this.followRenames(findKernel(earlier, kernel.name), kernel);
    for (const step of kernelSteps(this.launch.steps)) {
      const kernel = findKernel(after, step.kernel);
      if (kernel) this.followStep(step, kernel, findKernel(earlier, step.kernel));
    }
    if (kernelSteps(this.launch.steps).every((step) => findKernel(after, step.kernel))) {
      this.shelveUnused(wasInUse);
    }
    return this.launch;
  }

  private followRenames(was: Kernel | undefined, kernel: Kernel): void {
    if (was?.parameters.length !== kernel.parameters.length || this.edit.replaced) return;
    const has = ({ parameters }: Kernel, name: string): boolean =>
      parameters.some((p) => p.name === name);
    kernel.parameters.forEach(({ name, type }, index) => {
      const old = was.parameters[index]!;
      if (has(was, name) || has(kernel, old.name) || old.type.kind !== type.kind) return;
      const steps = kernelSteps(this.launch.steps).filter((step) =>
        findKernel([kernel], step.kernel),
      );
      const isImplied = steps.some((step) => own(step.args, old.name) === undefined);
      for (const step of steps) if (step.args) step.args = renameKey(step.args, old.name, name);
      if (isImplied && !isDefined(this.launch, name)) {
        this.launch = rename(this.launch, old.name, name, this.edit.after);
      }
    });
  }

  private followStep(step: KernelStep, kernel: Kernel, was: Kernel | undefined): void {
    const inferred = inferLaunch(kernel, this.edit.files);
    const [model] = kernelSteps(inferred.steps);
    const args = new Map(Object.entries(step.args ?? {}));
    for (const [name, value] of args) {
      if (kernel.parameters.some((parameter) => parameter.name === name)) continue;
      this.shelf.args[name] = value;
      args.delete(name);
    }
    for (const { name, type } of kernel.parameters) {
      const oldType = was?.parameters.find((parameter) => parameter.name === name)?.type;
      if (type.kind === 'pointer' && oldType?.kind === 'pointer') {
        const given = args.get(name) ?? name;
        if (typeof given === 'string') this.followType(given, oldType, type);
      }
      const [, ...fields] = impliedNames(name, type);
      const isSupplied =
        fields.length > 0 && fields.every((field) => isDefined(this.launch, field));
      if (args.has(name) || isDefined(this.launch, name) || isSupplied) continue;
      const value = own(this.shelf.args, name) ?? own(model!.args, name);
      if (value !== undefined) args.set(name, value);
      for (const needed of value === undefined ? [name] : namesIn({ args: value })) {
        this.define(needed, inferred);
      }
    }
    if (args.size > 0) step.args = Object.fromEntries(args);
    else delete step.args;
    if (kernel.usesDynamicShared && !was?.usesDynamicShared)
      step.sharedBytes ??= model!.sharedBytes;
    if (was?.threads && kernel.threads && step.groups) {
      step.groups = step.groups.map((count, axis) =>
        typeof count === 'string'
          ? count.replace(
              new RegExp(`^(cdiv\\(.*, *)${was.threads![axis]}\\)$`),
              (_, start: string) => `${start}${kernel.threads![axis]})`,
            )
          : count,
      );
    }
    if (was?.threads && !kernel.threads) step.threads ??= was.threads;
  }

  /** A field's settings are shelved under its whole name, such as `p.mass`. */
  private followType(name: string, was: PointerType, pointer: PointerType): void {
    const buffer = own(this.launch.buffers, name);
    if (!buffer) return;
    const isStruct = buffer.type === 'struct';
    if (!isStruct && buffer.type !== was.scalar) return;
    const staysStruct = isStruct ? pointer.struct : !was.struct && structToInfer(pointer);
    buffer.type = staysStruct ? 'struct' : (pointer.scalar ?? buffer.type);

    const pathsOf = ({ struct }: PointerType): string[] =>
      struct ? layoutOf(struct).fields.map(({ path }) => path) : [];
    const [before, after] = [pathsOf(was), pathsOf(pointer)];
    const covers = (paths: string[], key: string): boolean =>
      paths.some((path) => path === key || path.startsWith(`${key}.`));
    const fields = new Map(Object.entries(buffer.fields ?? {}));
    for (const [key, field] of fields) {
      if (!covers(before, key) || covers(after, key)) continue;
      fields.delete(key);
      const successor = before.length === after.length ? after[before.indexOf(key)] : undefined;
      if (successor && !before.includes(successor)) fields.set(successor, field);
      else this.shelf.buffers[`${name}.${key}`] = { type: 'struct', fields: { [key]: field } };
    }
    for (const [whole, shelved] of Object.entries(this.shelf.buffers)) {
      const key = whole.slice(name.length + 1);
      const isBack = whole.startsWith(`${name}.`) && covers(after, key) && !covers(before, key);
      if (isBack && buffer.type === 'struct') fields.set(key, shelved.fields![key]!);
    }
    if (fields.size > 0) buffer.fields = Object.fromEntries(fields);
    else delete buffer.fields;
  }

  /** From the shelf if it was typed before, or else as inferred, with all that it refers to. */
  private define(name: string, inferred: Launch): void {
    const { launch, shelf } = this;
    if (isDefined(launch, name)) return;
    const guess = own(inferred.buffers, name);
    const buffer = own(shelf.buffers, name) ?? (guess && this.sizedLikeTheOthers(guess));
    const constant = own(shelf.constants, name) ?? own(inferred.constants, name);
    const isBuffer = buffer && own(inferred.constants, name) === undefined;
    if (isBuffer) launch.buffers = { ...launch.buffers, [name]: buffer };
    else if (constant !== undefined) launch.constants = { ...launch.constants, [name]: constant };
    for (const needed of namesIn(isBuffer ? buffer : constant)) this.define(needed, inferred);
  }

  /** The grid was written for the buffers that are there, so a new one must be no smaller. */
  private sizedLikeTheOthers(guess: BufferSpec): BufferSpec {
    const isKnown = [...namesIn(guess.shape)].every((name) => isDefined(this.launch, name));
    const shape = Object.values(this.launch.buffers ?? {})[0]?.shape;
    if (isKnown || !shape) return guess;
    return {
      ...guess,
      shape: [...shape, ...(guess.shape ?? []).filter((size) => typeof size === 'number')],
    };
  }

  /** What never had a use was put there on purpose, and stays. */
  private shelveUnused(wasInUse: Set<string> | undefined): void {
    const { launch, shelf } = this;
    const inUse = reachableNames(launch, this.edit.after);
    const sift = <T>(table: Record<string, T>, into: Record<string, T>): Record<string, T> => {
      const leaves = (name: string): boolean => !inUse.has(name) && (wasInUse?.has(name) ?? true);
      for (const [name, value] of Object.entries(table)) if (leaves(name)) into[name] = value;
      return Object.fromEntries(Object.entries(table).filter(([name]) => !leaves(name)));
    };
    if (launch.buffers) launch.buffers = sift(launch.buffers, shelf.buffers);
    for (const name of namesIn(Object.values(launch.buffers ?? {}))) inUse.add(name);
    if (launch.constants && wasInUse) launch.constants = sift(launch.constants, shelf.constants);
  }
}
