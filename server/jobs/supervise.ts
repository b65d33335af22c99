import { setImmediate as nextTurn } from 'node:timers/promises';
import { failure, RunFailure, type Outcome } from '../../core/diagnostics.ts';
import type { Phase, RunEvent } from '../../core/events.ts';
import type { Job } from '../../core/job.ts';
import { overLimit } from '../../core/limits.ts';
import { TimeSpent } from '../../core/time-spent.ts';
import type { CudaOutput, CudaRequest } from '../compilers/cuda-request.ts';
import { describeCrash } from '../runner/faults.ts';
import { unlessAborted } from './abort.ts';
import { EventAudit } from './event-audit.ts';
import { OutputRelay } from './output.ts';
import type { Ending, RunnerProcess } from './runner-process.ts';

/** A promise holds the run back until the receiver can take more. */
export type EventSink = (event: RunEvent) => void | Promise<void>;

export interface Supervision {
  job: Job;
  /** Of a job that is a whole program. */
  executable?: Uint8Array;
  sink: EventSink;
  /** Its reason is the `RunFailure` to end with. */
  signal: AbortSignal;
  /** The simulator needs PTX for any language, where an OpenCL driver compiles for itself. */
  isSimulated?: boolean;
  compileCuda(request: CudaRequest, signal: AbortSignal): Promise<CudaOutput>;
}

/**
 * Gives a job to a runner and passes on its events, all but `done`. Where the runner does not
 * finish by itself, it is ended and the `RunFailure` that says why is thrown.
 */
export function supervise(runner: RunnerProcess, supervision: Supervision): Promise<Outcome> {
  return new Supervisor(runner, supervision).run();
}

class Supervisor {
  private readonly stopper = new AbortController();
  private readonly signal: AbortSignal;
  private readonly output: OutputRelay;
  private timer: NodeJS.Timeout | undefined;
  /** From the end of compiling. */
  private spent: TimeSpent | undefined;
  private hasCompiled = false;

  constructor(
    private readonly runner: RunnerProcess,
    private readonly context: Supervision,
  ) {
    const { limits } = context.job;
    this.signal = AbortSignal.any([context.signal, this.stopper.signal]);
    this.output = new OutputRelay(
      limits.outputBytes,
      (event) => void context.sink(event),
      () =>
        this.stopper.abort(
          overLimit('outputBytes', limits, `The ${this.subject} printed too much.`),
        ),
    );
  }

  private get subject(): string {
    return this.context.executable ? 'program' : 'kernel';
  }

  async run(): Promise<Outcome> {
    const { runner, output } = this;
    runner.onOutput = (stream, bytes) => output.add(stream, bytes);
    this.startClock('compileSeconds', () => 'Compiling took too long.');
    runner.send({ type: 'job', job: this.context.job }, this.context.executable);
    try {
      return await unlessAborted(this.relay(), this.signal);
    } catch (error) {
      runner.kill();
      if (error instanceof RunFailure) throw error;
      const message = `The runner sent a malformed reply, so it was ended. A ${this.subject} that writes through a wild pointer can cause that.`;
      throw failure('fault', 'runner-protocol', message);
    } finally {
      clearTimeout(this.timer);
      this.stopper.abort();
      runner.onOutput = undefined;
      output.flush();
    }
  }

  private startClock(limit: 'compileSeconds' | 'runSeconds', what: () => string): void {
    const { limits } = this.context.job;
    clearTimeout(this.timer);
    const expire = (): void => this.stopper.abort(overLimit(limit, limits, what()));
    this.timer = setTimeout(expire, Math.min(limits[limit] * 1000, 2 ** 31 - 1));
  }

  private async relay(): Promise<Outcome> {
    const audit = new EventAudit(this.context.job);
    for (;;) {
      const reply = await this.runner.receive();
      if (!reply) throw this.explain(await this.runner.ended);
      this.signal.throwIfAborted();
      if (reply.type === 'compile') {
        await this.compile(reply.requests);
        continue;
      }
      if (reply.type === 'failed') throw failure('host-error', 'runner', reply.message);
      if (reply.type !== 'event') throw new Error(`an unexpected ${reply.type}`);
      const { event } = reply;
      audit.check(event, reply.size);
      if (event.type === 'done') {
        // Its output was written before this reply, so one whole turn of polling has read it all.
        await nextTurn().then(nextTurn);
        return event.outcome;
      }
      if (event.type === 'phase') this.enter(event.phase);
      await this.passOn(event);
    }
  }

  private enter(phase: Phase): void {
    if (phase === 'compile') return;
    if (this.spent) return void this.spent.turnTo(phase);
    const spent = (this.spent = new TimeSpent(phase));
    this.startClock('runSeconds', () => spent.tooLong());
  }

  /** The clock runs on while a reader holds the run back, since the run holds a device. */
  private async passOn(event: RunEvent): Promise<void> {
    const { spent } = this;
    const taken = this.context.sink(event);
    if (!taken || !spent) return taken;
    const activity = spent.turnTo('waiting');
    await taken;
    spent.turnTo(activity);
  }

  private async compile(requests: CudaRequest[]): Promise<void> {
    const { context, signal } = this;
    const needsCode = context.isSimulated || context.job.language === 'cuda';
    if (this.hasCompiled || !needsCode) throw new Error('an unexpected compile');
    this.hasCompiled = true;
    const outputs = await Promise.all(requests.map((each) => context.compileCuda(each, signal)));
    for (const { code, ...output } of outputs) this.runner.send({ type: 'compiled', output }, code);
  }

  private explain({ status, overMemory, crashReport, stderr }: Ending): RunFailure {
    const { limits } = this.context.job;
    if (overMemory || /out of memory|bad_alloc|allocation failed/i.test(stderr)) {
      return overLimit('hostMemory', limits, 'The run used too much memory.');
    }
    if (this.context.executable)
      return failure('fault', 'crash', `The program ended its own runner (status ${status}).`);
    if (!this.spent) {
      const message = `The compiler crashed on this source (status ${status}). Macros or includes that nest without end can cause that.`;
      return failure('compile-error', 'compiler-crash', message);
    }
    const message = `The kernel crashed its runner (status ${status}). The usual causes are a wild pointer, and private arrays too large for the stack.`;
    return describeCrash(crashReport) ?? failure('fault', 'crash', message);
  }
}
