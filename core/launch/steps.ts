import type { Argument, DeviceInfo, KernelCall } from '../device.ts';
import { launchError, type Warn } from '../diagnostics.ts';
import type { Scope } from '../expression/compile.ts';
import { overLimit } from '../limits.ts';
import type { Scalar } from '../scalar.ts';
import { findKernel, type Kernel } from '../signature.ts';
import { HOW_TO_DECLARE, type Language } from '../source/language.ts';
import { didYouMean, listNames } from '../wording.ts';
import { bindArguments, type ArgumentContext } from './arguments.ts';
import type { Buffers } from './buffers.ts';
import { checkDeviceLimits, resolveGeometry } from './geometry.ts';
import { checkImages } from './images.ts';
import { isLoop, type KernelStep, type LoopStep, type Quantity, type Step } from './schema.ts';
import { wholeNumber } from './scope.ts';
import { compileExact } from './values.ts';

export interface PlannedCall extends KernelCall {
  /** The step that made this call, such as `steps[0].steps[1]`. */
  path: string;
}

/** A time before or after a pass of an outermost loop. */
export interface Moment {
  /** The passes done so far, of all the outermost loops. */
  pass: number;
  /** The calls made so far. */
  calls: number;
  /** The allocation that the watched buffer stands for. */
  storage: string;
}

export interface Schedule {
  calls: PlannedCall[];
  /** Empty unless a buffer is watched. */
  moments: Moment[];
  /** After the last swap: the allocation that each buffer name stands for. */
  storage: ReadonlyMap<string, string>;
}

export interface ScheduleInput {
  scope: Scope;
  buffers: Buffers;
  kernels: readonly Kernel[];
  language: Language;
  device: Pick<DeviceInfo, 'name' | 'limits'>;
  warn: Warn;
  watched?: string | undefined;
}

/** Unrolls the steps into kernel calls, so that any mistake is found before the first one runs. */
export function scheduleSteps(steps: readonly Step[], input: ScheduleInput): Schedule {
  const scheduler = new Scheduler(input);
  scheduler.add(steps, 'steps', false);
  return scheduler;
}

class Scheduler implements Schedule {
  readonly calls: PlannedCall[] = [];
  readonly moments: Moment[] = [];
  readonly storage: Map<string, string>;
  private readonly compiled = new Map<string, () => Scalar>();
  /** Calls that do not depend on `iter`, and so are bound only once. */
  private readonly unchanging = new Map<KernelStep, PlannedCall>();
  private iteration = 0;
  private iterationReads = 0;
  private emptyPasses = 0;
  private hasSwapped = false;

  constructor(private readonly input: ScheduleInput) {
    this.storage = new Map([...input.buffers.keys()].map((name) => [name, name]));
  }

  add(steps: readonly Step[], path: string, inLoop: boolean): void {
    steps.forEach((step, index) => {
      const stepPath = `${path}[${index}]`;
      if (isLoop(step)) return this.addLoop(step, stepPath, inLoop);
      const call = this.unchanging.get(step) ?? this.bind(step, stepPath, inLoop);
      const args = this.hasSwapped && call.args.map((argument) => this.afterSwaps(argument));
      this.calls.push(args ? { ...call, args } : call);
    });
  }

  private addLoop(loop: LoopStep, path: string, inLoop: boolean): void {
    const { scope, warn } = this.input;
    const field = `${path}.repeat`;
    const passes = wholeNumber(Number(this.exact(loop.repeat, field, inLoop)), 0, field, warn);
    loop.swap?.forEach((pair, index) => this.checkSwap(pair, `${path}.swap[${index}]`));
    const outer = this.iteration;
    if (!inLoop && this.moments.length === 0) this.noteMoment();
    for (let pass = 0; pass < passes; pass++) {
      const before = this.calls.length;
      this.iteration = pass;
      this.add(loop.steps, `${path}.steps`, true);
      if (this.calls.length === before) this.emptyPasses++;
      if (this.calls.length + this.emptyPasses > scope.limits.launches) {
        throw overLimit('launches', scope.limits, `${field}: too many kernel launches.`, { field });
      }
      for (const [one, other] of loop.swap ?? []) {
        this.hasSwapped = true;
        const held = this.storage.get(one)!;
        this.storage.set(one, this.storage.get(other)!).set(other, held);
      }
      if (!inLoop) this.noteMoment();
    }
    this.iteration = outer;
  }

  private noteMoment(): void {
    const storage = this.storage.get(this.input.watched ?? '');
    if (storage)
      this.moments.push({ pass: this.moments.length, calls: this.calls.length, storage });
  }

  private checkSwap(pair: [string, string], field: string): void {
    const { buffers } = this.input;
    const [one, other] = pair.map((name) => {
      const buffer = buffers.get(name);
      if (buffer) return buffer;
      throw launchError(field, `there is no buffer ${name}.${didYouMean(name, buffers.keys())}`);
    });
    if (one!.type !== other!.type || one!.byteLength !== other!.byteLength) {
      throw launchError(field, `${pair.join(' and ')} must have the same type and size to swap.`);
    }
  }

  private exact(source: Quantity, field: string, inLoop: boolean): Scalar {
    let compute = this.compiled.get(field);
    if (!compute) {
      const iter = (): number => {
        this.iterationReads++;
        return this.iteration;
      };
      const { scope } = this.input;
      compute = compileExact(source, field, inLoop ? { ...scope, variables: { iter } } : scope);
      this.compiled.set(field, compute);
    }
    return compute();
  }

  private bind(step: KernelStep, path: string, inLoop: boolean): PlannedCall {
    const { scope, buffers, language, device, warn } = this.input;
    const context: ArgumentContext = {
      path,
      kernel: this.kernelFor(step, path),
      language,
      buffers,
      warn,
      isConstant: (name) => scope.constantNames.includes(name) || (inLoop && name === 'iter'),
      exact: (source, field) => this.exact(source, field, inLoop),
      number: (source, field) => Number(this.exact(source, field, inLoop)),
    };
    const readsBefore = this.iterationReads;
    const geometry = resolveGeometry(step, context);
    const args = bindArguments(step.args ?? {}, context);
    const localBytes = args.reduce((sum, arg) => sum + (arg.kind === 'local' ? arg.bytes : 0), 0);
    checkDeviceLimits(geometry, localBytes, context, device);
    checkImages(args, context, device);

    const call = { ...geometry, path, kernel: context.kernel.name, args };
    if (this.iterationReads === readsBefore) this.unchanging.set(step, call);
    return call;
  }

  private kernelFor({ kernel: name }: KernelStep, path: string): Kernel {
    const { kernels, language } = this.input;
    const kernel = findKernel(kernels, name);
    if (kernel) return kernel;
    const names = kernels.map((known) => known.name);
    const offer =
      names.length > 0 ? ` It has ${listNames(names)}.` : ` ${HOW_TO_DECLARE[language]}`;
    const message = `the source has no kernel called ${name}.${didYouMean(name, names) || offer}`;
    throw launchError(`${path}.kernel`, message, 'unknown-kernel');
  }

  private afterSwaps(argument: Argument): Argument {
    const swapped = <T extends { buffer: string }>(use: T): T => ({
      ...use,
      buffer: this.storage.get(use.buffer)!,
    });
    if (argument.kind === 'buffer' || argument.kind === 'image') return swapped(argument);
    if (argument.kind !== 'value' || argument.pointers.length === 0) return argument;
    return { ...argument, pointers: argument.pointers.map(swapped) };
  }
}
