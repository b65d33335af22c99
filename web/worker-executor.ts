import { failure, type RunFailure } from '../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../core/events.ts';
import { DEFAULT_LIMITS } from '../core/limits.ts';
import type { RunRequest } from '../core/playground.ts';
import { TimeSpent } from '../core/time-spent.ts';
import type { Execution, Executor } from './executor.ts';

/** A worker sends its run's events, and may ask for something to be run on the server. */
export type FromWorker = RunEvent | { type: 'ask-server'; request: RunRequest };
export type ToWorker =
  { type: 'run'; request: RunRequest } | { type: 'from-server'; event: RunEvent };

/** Runs in a worker, so that kernels, fills and checks never freeze the page and Stop always works. */
export class WorkerExecutor implements Executor {
  private idle: Worker | undefined;

  constructor(
    private readonly createWorker: () => Worker,
    private readonly server: Executor,
  ) {}

  run(request: RunRequest, execution: Execution): Promise<void> {
    const { sink, signal } = execution;
    const worker = this.idle ?? this.createWorker();
    const post = (message: ToWorker): void => worker.postMessage(message);
    this.idle = undefined;
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      let spent: TimeSpent | undefined;
      const deliver = (event: RunEvent): void => {
        sink(event);
        if (event.type === 'phase' && event.phase === 'upload') {
          spent = new TimeSpent(event.phase);
          timer = setTimeout(timeOut, DEFAULT_LIMITS.runSeconds * 1000, spent);
        } else if (event.type === 'phase' && event.phase !== 'compile') spent?.turnTo(event.phase);
        if (event.type !== 'done') return;
        clearTimeout(timer);
        signal.removeEventListener('abort', stop);
        worker.onmessage = worker.onerror = null;
        resolve();
      };
      const end = (ending: RunFailure): void => {
        worker.terminate();
        failureEvents(ending, 0).forEach(deliver);
      };
      const stop = (): void => end(failure('cancelled', 'cancelled', 'The run was stopped.'));
      const timeOut = (time: TimeSpent): void => {
        const message = `${time.tooLong()} The limit in the browser is ${DEFAULT_LIMITS.runSeconds} s.`;
        end(failure('timeout', 'timeout', message));
      };

      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === 'ask-server') {
          return void this.server.run(data.request, {
            ...execution,
            sink: (event) => post({ type: 'from-server', event }),
          });
        }
        if (data.type === 'done') {
          this.idle?.terminate();
          this.idle = worker;
        }
        deliver(data);
      };
      worker.onerror = () =>
        end(failure('host-error', 'worker', 'A worker failed to load. Reload the page.'));
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      else post({ type: 'run', request });
    });
  }
}
