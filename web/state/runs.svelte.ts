import { RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../../core/events.ts';
import type { RunRequest } from '../../core/playground.ts';
import { RunRecord } from '../../core/result.ts';
import type { Execution } from '../executor.ts';
import type { Analysis } from '../shell/analyses.ts';
import type { Devices } from './devices.svelte.ts';
import { Display } from './run-display.ts';
import type { Workspace } from './workspace.svelte.ts';

/** Of each buffer. More than this is for `lanewise run --save`. */
const MOST_VALUES = 2 ** 24;

/** A rerun waits this long for the run before it, not counting the compile. */
const SLOW_MS = 1500;

/** A run that ends sooner replaces the result before it in place: nothing flashes, and little is drawn anew. */
const QUICK_MS = 200;

/** With the launch, all that a run depends on. */
const PARTS = ['files', 'data', 'flags', 'argv', 'stdin'] as const;

/** A `RunRecord`'s fields, copied so that a view sees each change as a new object. */
export type RunView = Omit<RunRecord, 'add'> & {
  analysis?: Analysis | undefined;
  /** The launch of a program whose buffers these are. */
  captured?: number;
};

/** Runs the workspace, and compiles it between runs to keep markers and the launch form current. */
export class Runs {
  latest: RunView | undefined = $state.raw();
  running = $state(false);
  /** A run has been asked for, and `latest` is still the one before it. */
  isSuperseded = $state(false);
  /** What the last run that was asked for also did. Reruns do the same. */
  analysis: Analysis | undefined = $state();
  /** For a profile that the server makes. */
  card: RunRequest['card'];
  /** Counts the pictures of runs that were asked for, as against reruns. */
  premieres = $state(0);
  /** Says whose result `latest` is, where it was not run here. */
  label: string | undefined = $state();
  /** The last run here that ended, while it is the one shown. `isOutdated` tells if it still fits. */
  finished: RunRecord | undefined = $state.raw();
  /** From the latest compile, whether or not it was part of a run. */
  markers: Diagnostic[] = $state.raw([]);
  /** What the latest result was made from. */
  private source: (Record<(typeof PARTS)[number], unknown> & { launch: string }) | undefined =
    $state.raw();
  private picture: { view: RunView; record: RunRecord; generation: number } | undefined =
    $state.raw();
  private latestInputs: unknown[] = [];
  private wantsRerun = false;
  private isSlow = false;
  private shownFor = 0;
  private inspected = $state('');
  private current: AbortController | undefined;
  private inspection: { stop: AbortController; done: Promise<unknown>; of: string } | undefined;
  /** Rewords or drops what a run says, before anything reads it. */
  adapt: (event: RunEvent) => RunEvent | undefined = (event) => event;
  /** How long the last compile between runs took. */
  inspectionMs = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly devices: Devices,
  ) {}

  /** The open playground's latest run that has values to show. It outlasts a rerun that fails. */
  get pictured(): RunView | undefined {
    const { picture } = this;
    return picture?.generation === this.workspace.generation ? picture.view : undefined;
  }

  get isOutdated(): boolean {
    const { source, workspace } = this;
    if (!source) return false;
    const { launchText, inferred } = workspace;
    const isSame = PARTS.every((part) => source[part] === workspace[part]);
    return !isSame || (source.launch !== launchText && (source.launch || inferred) !== launchText);
  }

  /** A run of just what the workspace holds has been started. */
  get isAbreast(): boolean {
    return this.inputs().every((input, at) => input === this.latestInputs[at]);
  }

  get needsInspection(): boolean {
    const { launch, dataFiles } = this.workspace;
    return !(launch instanceof RunFailure) && !!dataFiles && this.inspected !== this.fingerprint();
  }

  run(repeat?: number, analysis?: Analysis): Promise<void> {
    this.analysis = analysis;
    return this.start({ repeat, isQuiet: false });
  }

  /**
   * Runs again after a slider or a key, with the present result in view until the next is whole.
   * Calls during a run make one more run after it. Only a slow run is stopped for that, because
   * stopping one also ends the worker or runner that holds its compiled code.
   */
  rerun(): void {
    if (this.running && !this.isSlow) this.wantsRerun = true;
    else void this.start({ isQuiet: true });
  }

  /** For a change to the launch that cannot change the result, which therefore is not outdated by it. */
  keepingResult(change: () => void): void {
    const source = this.isOutdated ? undefined : this.source;
    change();
    if (source) this.source = { ...source, launch: this.workspace.launchText };
  }

  /** Shows a finished result of the open playground that was run elsewhere. Its buffers may be cut short. */
  show(record: RunRecord, label: string): void {
    const { files, generation } = this.workspace;
    this.clear();
    this.shownFor = generation;
    this.publish(record, false);
    this.label = label;
    this.source = this.sourceOf(files);
  }

  stop(): void {
    this.wantsRerun = false;
    this.inspection?.stop.abort();
    this.current?.abort();
  }

  /** Forgets the result, for when another playground is opened. One that was shown for it stays. */
  clear(): void {
    if (this.label !== undefined && this.shownFor === this.workspace.generation) return;
    this.current?.abort();
    this.current = this.latest = this.source = this.finished = this.label = undefined;
    this.picture = this.analysis = undefined;
    this.running = this.isSuperseded = false;
    this.inspected = '';
    this.markers = [];
  }

  /** Compiles in the background, if that could tell anything new. */
  async inspect(): Promise<void> {
    this.dropStaleBuild();
    await this.inspection?.done;
    const { workspace } = this;
    const { files } = workspace;
    if (this.running || this.inspection || !this.needsInspection) return;
    const stop = new AbortController();
    const done = this.compile({ sink: () => undefined, signal: stop.signal, background: true });
    this.inspection = { stop, done, of: this.fingerprint() };
    const record = await done;
    this.inspectionMs = record.timings.compileMs;
    this.inspection = undefined;
    const compiled = record.outcome === 'ok' || record.outcome === 'compile-error';
    if (compiled && files === workspace.files) this.markers = record.diagnostics;
  }

  /** A program's build takes seconds, so one of a source that has been edited since is given up. */
  dropStaleBuild(): void {
    const { inspection, workspace } = this;
    if (inspection && workspace.dialect && inspection.of !== this.fingerprint())
      inspection.stop.abort();
  }

  /** Runs a program again, unseen, for the buffers of one launch. They join the result that is shown. */
  async capture(launch: number, signal: AbortSignal): Promise<RunRecord> {
    const { workspace, devices, latest } = this;
    const record = new RunRecord();
    const request = {
      ...workspace.playgroundFor('run'),
      device: 'sim',
      capture: launch,
      maxValues: MOST_VALUES,
    };
    await devices
      .executor(workspace.language)
      .run(request, { signal, sink: (event) => record.add(event) });
    if (latest && latest === this.latest) {
      const view = (this.latest = { ...latest, buffers: record.buffers, captured: launch });
      this.picture = { view, record, generation: workspace.generation };
    }
    return record;
  }

  private async start({ repeat, isQuiet }: { repeat?: number; isQuiet: boolean }): Promise<void> {
    this.current?.abort();
    const stop = new AbortController();
    const { signal } = stop;
    const { workspace, analysis } = this;
    const record = new RunRecord();
    const startedAt = performance.now();
    let { files } = workspace;
    const display = new Display(() => this.current === stop && this.publish(record, isQuiet));
    let slowTimer: ReturnType<typeof setTimeout> | undefined;
    const turnSlow = (): void => {
      if (this.current !== stop) return;
      this.isSlow = true;
      if (this.wantsRerun) this.rerun();
      else display.open();
    };
    const sink = (event: RunEvent): void => {
      if (this.current !== stop) return;
      // The person waited for all of this, the network included.
      record.add(
        event.type === 'done' ? { ...event, totalMs: performance.now() - startedAt } : event,
      );
      if (event.type === 'phase' && event.phase === 'upload')
        slowTimer = setTimeout(turnSlow, SLOW_MS);
      // The result of a source that has been typed over since is of no use to anyone.
      const isStale =
        files !== workspace.files && this.latest?.outcome !== undefined && !this.isSuperseded;
      if (event.type === 'done' && !isStale) display.open();
      else display.update(event);
    };
    this.current = stop;
    this.running = true;
    this.wantsRerun = this.isSlow = false;
    this.latestInputs = this.inputs();
    if (!isQuiet && this.latest?.outcome) this.isSuperseded = true;
    if (this.isSuperseded) display.openAfter(QUICK_MS);
    else if (!isQuiet) display.open();

    let source = this.sourceOf(files);
    try {
      if (!workspace.dataFiles) await workspace.dataLoaded();
      this.dropStaleBuild();
      // Ending an inspection would end its warm runner too, and it is compiling this same source.
      if (this.inspection) await Promise.race([this.inspection.done, aborted(signal)]);
      files = workspace.files;
      const compileMs = workspace.needsFollowing ? await this.prepare(sink, signal) : 0;
      if (compileMs !== undefined) files = workspace.files;
      source = this.sourceOf(files);
      if (compileMs !== undefined && this.current === stop) this.latestInputs = this.inputs();
      if (compileMs !== undefined) {
        const withCompile = (event: RunEvent): RunEvent =>
          event.type === 'timing' && event.name === 'compileMs'
            ? { ...event, ms: event.ms + compileMs }
            : event;
        await this.send(
          {
            repeat,
            maxValues: MOST_VALUES,
            pictures: true,
            ...(analysis && { [analysis]: true, card: this.card }),
          },
          { signal, sink: (e) => sink(withCompile(e)) },
        );
      }
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      failureEvents(error, 0).forEach(sink);
    } finally {
      clearTimeout(slowTimer);
      if (this.current === stop) {
        this.running = false;
        if (display.isOpen) [this.source, this.finished] = [source, record];
        if (files === workspace.files) this.markers = record.diagnostics;
        this.rerunIfWanted();
      }
    }
  }

  private sourceOf(files: unknown): Runs['source'] {
    const { data, flags, argv, stdin, launchText: launch } = this.workspace;
    return { files, data, flags, argv, stdin, launch };
  }

  private rerunIfWanted(): void {
    if (this.wantsRerun) this.rerun();
  }

  private publish(record: RunRecord, isQuiet: boolean): void {
    const view = (this.latest = { ...viewOf(record), analysis: this.analysis });
    this.source = this.finished = this.label = undefined;
    this.isSuperseded = false;
    if (hasPicture(view)) {
      if (!isQuiet && this.picture?.record !== record) this.premieres++;
      this.picture = { view, record, generation: this.workspace.generation };
    } else if (view.outcome && !isQuiet) this.picture = undefined;
  }

  /** Compiles first, so that the launch can follow the source. Gives the time, or undefined if it failed. */
  private async prepare(sink: Execution['sink'], signal: AbortSignal): Promise<number | undefined> {
    const isVerdict = ({ type }: RunEvent): boolean => type === 'diagnostic' || type === 'done';
    const record = await this.compile({
      signal,
      sink: (event) => void (isVerdict(event) || sink(event)),
    });
    const { outcome = 'host-error', diagnostics, timings } = record;
    if (outcome === 'ok') return timings.compileMs;
    failureEvents(new RunFailure(outcome, diagnostics), 0).forEach(sink);
    return undefined;
  }

  /** The defines and template instances of a launch for the earlier source may be all that is wrong. */
  private async compile(execution: Execution): Promise<RunRecord> {
    const attempt = async (options: Partial<RunRequest>): Promise<RunRecord> => {
      const record = new RunRecord();
      const sink = (event: RunEvent): void => {
        record.add(event);
        execution.sink(event);
      };
      await this.send({ compileOnly: true, ...options }, { ...execution, sink });
      return record;
    };
    const first = await attempt({});
    const { launch, wasPastedOver, needsFollowing } = this.workspace;
    if (!launch || launch instanceof RunFailure || !needsFollowing) return first;
    const isSuspect =
      first.outcome === 'launch-error' ||
      (first.outcome === 'compile-error' && wasPastedOver && launch.defines);
    const second = isSuspect ? await attempt({ launch: undefined }) : first;
    return second.outcome === 'ok' ? second : first;
  }

  private send(options: Partial<RunRequest>, execution: Execution): Promise<void> {
    const { workspace, devices } = this;
    const { files, language } = workspace;
    const analyses = this.analysis !== undefined && !execution.background;
    const request = {
      ...workspace.playgroundFor(options.compileOnly ? 'compile' : 'run'),
      device: analyses ? undefined : devices.selected(language)?.id,
      ...options,
    };
    const fingerprint = this.fingerprint();
    const sink = (event: RunEvent): void => {
      if (event.type === 'compiled') workspace.adoptKernels(event.kernels, files);
      const hasFailed = event.type === 'done' && event.outcome === 'compile-error';
      if (event.type === 'compiled' || hasFailed) this.inspected = fingerprint;
      const adapted = this.adapt(event);
      if (adapted) execution.sink(adapted);
    };
    const executor = analyses ? devices.analyser(language) : devices.executor(language);
    return executor.run(request, { ...execution, sink });
  }

  private inputs(): unknown[] {
    return [...PARTS.map((part) => this.workspace[part]), this.workspace.launchText];
  }

  private fingerprint(): string {
    const { files, flags, launch } = this.workspace;
    const defines = launch instanceof RunFailure ? null : launch && (launch.defines ?? {});
    return JSON.stringify([files, flags, defines]);
  }
}

function viewOf(record: RunRecord): RunView {
  return Object.assign({}, record, { steps: record.steps });
}

function hasPicture({ outcome, buffers, animations }: RunView): boolean {
  const hasValues = outcome !== undefined && buffers.some(({ bytes }) => bytes.length > 0);
  return hasValues || animations.some(({ frames }) => frames.length > 0);
}

function aborted(signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => signal.addEventListener('abort', resolve));
}
