import { diagnostic, type RunFailure } from '../../core/diagnostics.ts';
import { overLimit } from '../../core/limits.ts';
import { formatCount } from '../../core/wording.ts';
import { residentBlocks } from '../machine/card.ts';
import { Fault } from '../machine/fault.ts';
import { Heap } from '../machine/heap.ts';
import type { Launch, Machine } from '../machine/launch.ts';
import type { RunUntil } from '../split/own-thread.ts';
import type { Code } from '../split/share.ts';
import { Splitter } from '../split/splitter.ts';
import { reaches, type Allocation, type Deed } from './allocations.ts';
import { beginLaunch, factsOfLaunch } from './begin-launch.ts';
import type { Call } from './call.ts';
import { Captured, describeLaunch, sendBuffers, sendState } from './capture.ts';
import { LIMIT, type Context } from './context.ts';
import type { CudaError } from './errors.ts';
import type { Fields } from './fields.ts';
import { explainKernelFault } from './kernel-faults.ts';
import { describeGeometry, type Geometry } from './launch-rules.ts';
import type { LoadedKernel, LoadedModule } from './modules.ts';
import { describeProjection, Projector } from './projection.ts';
import type { Stream } from './streams.ts';
import type { CallSite } from './surroundings.ts';
import type { System } from './system.ts';

export interface KernelWork extends Geometry {
  kind: 'kernel';
  kernel: LoadedKernel;
  /** What the program knows the kernel by. */
  handle: number;
  parameters: Fields;
  /** In a graph, this is where it was captured or added. */
  site: CallSite;
}

const LOOK_EVERY_MS = 100;
const ROUNDS_BETWEEN_LOOKS = 8;
/** The server's own clock ends the run at the limit, and could not say which launch it was. */
const STOP_EARLY_MS = 300;

const SHRINK =
  "The simulator is far slower than a card: shrink the problem, to a size that still shows what you're after.";

export class Launches {
  count = 0;
  totalMs = 0;
  /** Kernels' malloc has one heap, made at the first launch. */
  heapBytes: number | undefined;
  private heap: Heap | undefined;
  private splitter: Splitter | undefined;
  private readonly faults = new Set<CudaError>();

  constructor(private readonly system: System) {}

  get hasFaulted(): boolean {
    return this.faults.size > 0;
  }

  private get isHeapUsed(): boolean {
    return this.heap !== undefined && this.heap.usedFrom === this.heap.start;
  }

  isFault(error: CudaError): boolean {
    return this.faults.has(error);
  }

  /** Blocks of the old heap stay valid, but cannot be freed. */
  resizeHeap(bytes: number | undefined): void {
    if (bytes !== this.heapBytes) this.heap = undefined;
    this.heapBytes = bytes;
  }

  async run(call: Call, stream: Stream, work: KernelWork): Promise<void> {
    const { system } = this;
    const { memory, sharing, findings, around } = system;
    const { kernel, site } = work;
    if (this.count >= around.limits.launches)
      throw overLimit(
        'launches',
        around.limits,
        'The program launches too many kernels.',
        findings.lineOf(site),
      );
    const number = this.count++;
    if (call.shown?.kind === 'launch') call.shown = undefined;

    kernel.tier ??= await kernel.module.executable.tierFor(kernel.program, memory, work);
    this.heap ??= new Heap(memory, this.heapBytes);
    sharing.notice(work.parameters.bytes);
    await sharing.beforeLaunch();

    const captured = around.capture?.launch === number && describeLaunch(system, work, number);
    const isForDebugger = captured && around.capture?.isForDebugger;
    if (isForDebugger) sendState(system, work, captured);
    else await this.simulate(call, stream, work, number);
    if (captured && !isForDebugger) sendBuffers(system, captured);
    if (captured) throw new Captured();
    await sharing.afterLaunch();
  }

  private async simulate(
    call: Call,
    stream: Stream,
    work: KernelWork,
    number: number,
  ): Promise<void> {
    const { system } = this;
    const { memory, findings } = system;
    const { analysis, partners } = system.around;
    const { name, program, tier } = work.kernel;
    const deed = { name, site: work.site };
    const { limitsInUse } = stream.context;
    const wasHeapUsed = this.isHeapUsed;
    const machine: Machine = {
      memory,
      heap: this.heap!,
      print(channel, text) {
        if (channel === 'stdout') limitsInUse.add(LIMIT.printf);
        system.output.add(deed, channel, text);
      },
    };
    const facts = factsOfLaunch(work, work.parameters.bytes);

    const { top } = memory;
    const outOfReach = this.hideOtherCards(stream.context);
    const startMs = system.now();
    let error: string | undefined;
    try {
      const observer = analysis?.watch(program, name, facts);
      const loaded = { program, tier: tier! };
      const launch = beginLaunch(machine, loaded, facts, work.isCooperative, observer);
      const runUntil = this.runnerOf(launch, deed);
      if (partners && !analysis && !program.synchronizesGrid) {
        const kernel = { code: codeOf(work.kernel.module), symbol: work.kernel.entry.name, facts };
        await (this.splitter ??= new Splitter(partners)).run(launch, kernel, runUntil);
      } else await runUntil(() => false);
    } catch (thrown) {
      const fault = analysis?.failed?.(thrown) ?? thrown;
      if (!(fault instanceof Fault)) throw fault;
      const explained = await explainKernelFault(system, work, deed, fault);
      findings.report(explained.finding);
      stream.context.fault = { error: explained.error, hasSurfaced: false };
      error = explained.error.status(call.isDriver).name;
      this.faults.add(explained.error);
    } finally {
      memory.top = top;
      if (this.isHeapUsed && !wasHeapUsed) limitsInUse.add(LIMIT.heap);
      for (const { region, start, bytes } of outOfReach) memory.setRegion(region, start!, bytes);
      const endMs = system.now();
      this.totalMs += endMs - startMs;
      const entry = { name, detail: describeGeometry(work), startMs, endMs, launch: number };
      const where = { device: stream.context.device, stream: stream.id };
      system.timeline.add(
        { kind: 'launch', ...entry, ...where, ...(error && { error }) },
        work.site,
      );
    }
  }

  private hideOtherCards(context: Context): Allocation[] {
    const { allocations, memory } = this.system;
    if (!this.system.usesSeveralCards) return [];
    const hidden = allocations.live.filter((allocation) => !reaches(context, allocation));
    for (const { region } of hidden) memory.setRegion(region, 0, 0);
    return hidden;
  }

  private runnerOf(launch: Launch, { name, site }: Deed): RunUntil {
    const { around, findings, output, timeline } = this.system;
    const { limits } = around;
    const tooSlow = (what: string, advice: string): RunFailure => {
      const failure = overLimit('runSeconds', limits, what, findings.lineOf(site));
      failure.diagnostics[0]!.message += ` ${advice}`;
      return failure;
    };
    const projector = new Projector(
      launch.blockCount,
      residentBlocks(launch.warpCount, launch.sharedBytes),
    );
    const startedAt = performance.now();
    let lookAt = startedAt + LOOK_EVERY_MS;
    const look = async (): Promise<void> => {
      const { finishedBlocks, blockCount } = launch;
      // The output limit then ends the run.
      if (output.size > limits.outputBytes) await output.flush();
      timeline.sendIfDue();
      around.emit({ type: 'progress', share: finishedBlocks / blockCount });

      const msLeft = 1000 * limits.runSeconds - this.system.now();
      if (msLeft < STOP_EARLY_MS) {
        const what = `Time ran out in ${name}, with ${formatCount(finishedBlocks)} of its ${formatCount(blockCount)} blocks done.`;
        throw tooSlow(what, finishedBlocks === 0 ? 'Does a loop never end?' : SHRINK);
      }
      const projection = projector.project(performance.now() - startedAt, finishedBlocks, msLeft);
      if (projection) {
        const what = `This launch of ${name} would take ${describeProjection(projection)} on the simulator`;
        if (projection.isHopeless) throw tooSlow(`${what}, so it was stopped.`, SHRINK);
        const message = `${what}, which will probably be past the time limit. ${SHRINK}`;
        findings.report(diagnostic('warning', 'slow-launch', message, findings.lineOf(site)));
      }
      lookAt = performance.now() + LOOK_EVERY_MS;
    };
    let rounds = 0;
    return async (isEnough) => {
      while (!launch.isDone) {
        launch.advance();
        if (++rounds % ROUNDS_BETWEEN_LOOKS === 0 && performance.now() >= lookAt) await look();
        if (isEnough()) return;
      }
    };
  }
}

function codeOf({ texts, own, executable, variables }: LoadedModule): Code {
  const variableRegions = executable.layout.globals.map((each) => variables.get(each)!.region);
  return { texts, own, variableRegions };
}
