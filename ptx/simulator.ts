import {
  type AnalysisKind,
  type Build,
  type Device,
  type KernelCall,
  type Program as Loaded,
} from '../core/device.ts';
import type { Diagnostic } from '../core/diagnostics.ts';
import type { PtxCode, RunEvent } from '../core/events.ts';
import type { Job } from '../core/job.ts';
import type { WatchedBytes } from '../core/profile/schema.ts';
import { overLimit } from '../core/limits.ts';
import { findKernel, sameKernelName } from '../core/signature.ts';
import { extensionOf } from '../core/source/language.ts';
import { startAnalysis, type Analysis } from './analysis.ts';
import { qualifiedName } from './demangle.ts';
import { Executable, type TierName } from './executable.ts';
import { explain, type Origin } from './explain.ts';
import { TEXTURES } from './instructions/textures.ts';
import { factsOf } from './launch-facts.ts';
import { SIMULATOR } from './machine/card.ts';
import { Heap } from './machine/heap.ts';
import { Launch, type Machine, type Print, type Tier } from './machine/launch.ts';
import { AT, BIAS, highWordOf, Memory, REGION } from './machine/memory.ts';
import { joinWords } from './numeric/exact.ts';
import { parsePtx } from './parse/parse.ts';
import { variableBytes, type Module } from './parse/syntax.ts';
import { UnsupportedAt } from './program/decode.ts';
import type { Program } from './program/ir.ts';
import { readKernels, type CompiledKernel } from './signatures.ts';
import type { RunUntil } from './split/own-thread.ts';
import type { Partners } from './split/share.ts';
import { Splitter, type Pace } from './split/splitter.ts';
import { findSymbol } from './symbols.ts';

export interface CompiledPtx extends PtxCode {
  diagnostics: Diagnostic[];
  /** Set where the user wrote the PTX itself. */
  ptxFile?: string;
}

/** A playground whose main file is PTX needs no compiler. */
export function writtenPtx({ files: [main] }: Pick<Build, 'files'>): CompiledPtx | undefined {
  if (!main || extensionOf(main.name) !== '.ptx') return undefined;
  return {
    ptx: main.text,
    debugPtx: main.text,
    instances: {},
    diagnostics: [],
    ptxFile: main.name,
  };
}

export interface SimulatorOptions {
  compile(build: Build): Promise<CompiledPtx>;
  print: Print;
  /** How much of a long launch is done, from 0 to 1. */
  onProgress?(share: number): void;
  tier?: TierName;
  /** Where nothing reads a run's memory after `release`, the next run may use its pages. */
  recyclesMemory?: boolean;
  /** Other threads, to take a share of long launches. */
  split?: { partners: Partners; pace?: Pace } | undefined;
}

interface Prepared {
  compiled: CompiledPtx;
  executable: Executable;
  debugModule: Module;
  kernels: CompiledKernel[];
}

const REPORT_EVERY_MS = 100;
const ROUNDS_BETWEEN_LOOKS = 16;
const REPORT_MARGIN_MS = 1000;
const TOO_LONG =
  'The run took too long. Is there a loop that never ends? If not, try a smaller launch.';
const HELD_OUTPUT = 1 << 14;

/** The `sim` device. It blocks while a kernel runs, so it belongs in a worker or a runner. */
export class Simulator implements Device {
  readonly info = SIMULATOR;
  private latest: Prepared | undefined;
  private analysed: { analysis: Analysis; executable: Executable; lookAtClock(): void } | undefined;
  private origin: Origin = { module: undefined, files: [], ptxFile: undefined };
  private started: Machine | undefined;
  private spare: Memory | undefined;
  private splitter: Splitter | undefined;
  private readonly buffers = new Map<string, number>();
  private readonly tiers = new Map<Program, Tier>();
  private queued: KernelCall[] = [];
  private output = '';
  private muted = false;

  constructor(private readonly options: SimulatorOptions) {}

  async load(build: Build): Promise<Loaded> {
    const compiled = await this.options.compile(build);
    this.origin = { module: undefined, files: build.files, ptxFile: compiled.ptxFile };
    return this.explaining(async () => {
      const { executable, kernels } = this.prepare(compiled);
      this.origin.module = executable.layout.module;
      // Decoding the kernels that will run finds what is unsupported before any of them has.
      const isWanted = ({ signature }: CompiledKernel, index: number): boolean =>
        build.kernelNames.length > 0
          ? build.kernelNames.some((name) => sameKernelName(name, signature.name))
          : index === 0;
      const signatures = kernels.map((kernel, index) =>
        isWanted(kernel, index)
          ? {
              ...kernel.signature,
              staticSharedBytes: withoutTextures(executable.program(kernel.symbol)).sharedBytes,
            }
          : kernel.signature,
      );
      return {
        kernels: signatures,
        diagnostics: compiled.diagnostics,
        compiler: compiled.compiler,
      };
    });
  }

  async analyse(kind: AnalysisKind, job: Job, watched?: WatchedBytes): Promise<() => RunEvent[]> {
    const { executable: usual, debugModule } = this.latest!;
    const analysis = startAnalysis(kind, job.language, watched);
    const module = analysis.build === 'debug' ? debugModule : usual.layout.module;
    const origin = (this.origin = { ...this.origin, module });
    const executable = new Executable(module, this.options.tier ?? 'wasm', undefined, (program) =>
      analysis.prepare(program, origin),
    );
    // Past the limit the run is killed, and what has been found would be lost with it.
    const allowedMs = job.limits.runSeconds * 1000;
    const deadline = performance.now() + allowedMs - Math.min(allowedMs / 5, REPORT_MARGIN_MS);
    const lookAtClock = (): void => {
      if (performance.now() > deadline) throw overLimit('runSeconds', job.limits, TOO_LONG);
    };
    this.analysed = { analysis, executable, lookAtClock };
    return () => analysis.report();
  }

  async allocate(buffer: string, bytes: number): Promise<void> {
    const { memory } = await this.machine();
    this.buffers.set(buffer, memory.addRegion(buffer, memory.reserve(bytes), bytes));
    if (!this.analysed) this.options.split?.partners.expect(memory.top - AT.free);
  }

  async write(buffer: string, bytes: Uint8Array): Promise<void> {
    (await this.machine()).memory.contentsOf(this.buffers.get(buffer)!).set(bytes);
  }

  async writeSymbol(name: string, bytes: Uint8Array): Promise<void> {
    const { globals } = this.executable.layout;
    const region = REGION.firstVariable + globals.indexOf(findSymbol(globals, name, bytes.length));
    (await this.machine()).memory.contentsOf(region).set(bytes);
  }

  launch(call: KernelCall): void {
    this.queued.push(call);
  }

  finish(): Promise<number[]> {
    return this.explaining(async () => {
      const times: number[] = [];
      for (const call of this.queued.splice(0)) times.push(await this.run(call));
      return times;
    }).finally(() => this.flush());
  }

  async read(buffer: string, into: Uint8Array): Promise<void> {
    into.set((await this.machine()).memory.contentsOf(this.buffers.get(buffer)!));
  }

  mute(muted: boolean): void {
    this.muted = muted;
  }

  release(): void {
    // The heap is the first thing in the memory, unless the module has variables.
    if (this.options.recyclesMemory && this.started) {
      const { memory, heap } = this.started;
      this.spare = memory.recycled(heap.start === AT.free ? heap.usedFrom : AT.free);
    }
    this.options.split?.partners.dismiss();
    this.started = this.analysed = this.splitter = undefined;
    this.queued = [];
    this.buffers.clear();
    this.tiers.clear();
  }

  /** For the debugger, which runs the launches itself. `buffers` has each one's region. */
  async handOver(): Promise<Prepared & { machine: Machine; buffers: ReadonlyMap<string, number> }> {
    return { ...this.latest!, machine: await this.machine(), buffers: this.buffers };
  }

  private get executable(): Executable {
    return (this.analysed ?? this.latest!).executable;
  }

  private prepare(compiled: CompiledPtx): Prepared {
    const { ptx, debugPtx, instances } = compiled;
    const before = this.latest?.compiled;
    if (
      before?.ptx !== ptx ||
      before.debugPtx !== debugPtx ||
      JSON.stringify(before.instances) !== JSON.stringify(instances)
    ) {
      const module = parsePtx(ptx);
      const debugModule = ptx === debugPtx ? module : parsePtx(debugPtx);
      this.latest = {
        compiled,
        debugModule,
        kernels: readKernels(debugModule, instances),
        executable: new Executable(module, this.options.tier ?? 'wasm'),
      };
    }
    return this.latest!;
  }

  /** A run's memory, with the module's variables as they start. */
  private machine(): Promise<Machine> {
    return this.explaining(async () => {
      if (this.started) return this.started;
      const { layout } = this.executable;
      const memory = this.spare ?? new Memory();
      this.spare = undefined;
      for (const variable of layout.globals) {
        const name = variable.name.startsWith('$str') ? 'a string' : qualifiedName(variable.name);
        const region = memory.addRegion(
          name,
          memory.reserve(variableBytes(variable)),
          variableBytes(variable),
        );
        if (variable.initializer) memory.contentsOf(region).set(layout.initialBytes(variable));
      }
      return (this.started = {
        memory,
        heap: new Heap(memory),
        print: (stream, text) => this.print(stream, text),
      });
    });
  }

  private async run(call: KernelCall): Promise<number> {
    const { executable } = this;
    const { kernels, compiled } = this.latest!;
    const machine = await this.machine();
    const { memory } = machine;
    const { symbol } = kernels.find(({ signature }) => findKernel([signature], call.kernel))!;
    const program = executable.program(symbol);
    const facts = factsOf(call, program, (buffer) =>
      joinWords(BIAS, highWordOf(this.buffers.get(buffer)!), false),
    );

    // A tier that was asked for by name runs all of it.
    const first = this.options.tier ? undefined : facts;
    if (!this.tiers.has(program))
      this.tiers.set(program, await executable.tierFor(program, memory, first));

    this.analysed?.lookAtClock();
    const { top } = memory;
    const startedAt = performance.now();
    const observer = this.analysed?.analysis.watch(program, call.kernel, facts);
    const launch = new Launch(machine, program, this.tiers.get(program)!, facts, observer);
    const runUntil = this.runnerOf(launch);
    const { split } = this.options;
    if (split && !this.analysed) {
      this.splitter ??= new Splitter(split.partners, split.pace);
      const code = { texts: [compiled.ptx], own: 0 };
      await this.splitter.run(launch, { code, symbol, facts }, runUntil);
    } else await runUntil(() => false);
    memory.top = top;
    return performance.now() - startedAt;
  }

  private runnerOf(launch: Launch): RunUntil {
    let reportAt = performance.now() + REPORT_EVERY_MS;
    let rounds = 0;
    return (isEnough) => {
      while (!launch.isDone) {
        launch.advance();
        if (isEnough()) return;
        if (++rounds % ROUNDS_BETWEEN_LOOKS !== 0 || performance.now() < reportAt) continue;
        reportAt = performance.now() + REPORT_EVERY_MS;
        this.flush();
        this.analysed?.lookAtClock();
        this.options.onProgress?.(launch.finishedBlocks / launch.blockCount);
      }
    };
  }

  private print(stream: 'stdout' | 'stderr', text: string): void {
    if (this.muted) return;
    if (stream === 'stdout') this.output += text;
    if (stream === 'stderr' || this.output.length > HELD_OUTPUT) this.flush();
    if (stream === 'stderr') this.options.print(stream, text);
  }

  private flush(): void {
    const { output } = this;
    this.output = '';
    if (output) this.options.print('stdout', output);
  }

  private explaining<T>(work: () => Promise<T>): Promise<T> {
    return work().catch((error: unknown) => {
      throw explain(this.analysed?.analysis.failed?.(error) ?? error, this.origin);
    });
  }
}

/** A launch file has no way to make a texture or surface object. */
function withoutTextures(program: Program): Program {
  const sites = program.blocks.flatMap((block) => block.sites);
  const use = sites.find(({ instruction }) => Object.hasOwn(TEXTURES, instruction.opcode));
  if (use) throw new UnsupportedAt('textures and surfaces outside a whole program', [use]);
  return program;
}
