import { failure, type RunFailure } from '../../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../../core/events.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import type { Execution, Executor } from '../executor.ts';

/** Runs WGSL in a worker, so that fills and checks never freeze the page and Stop always works. */
export class LocalGpu implements Executor {
  private idle: Worker | undefined;

  run(request: RunRequest, { sink, signal }: Execution): Promise<void> {
    const worker =
      this.idle ?? new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    this.idle = undefined;
    return new Promise((resolve) => {
      const deliver = (event: RunEvent): void => {
        sink(event);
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
      const { runSeconds } = DEFAULT_LIMITS;
      const timer = setTimeout(() => {
        const message = `The run took too long. Is there a loop that never ends? The limit in the browser is ${runSeconds} s.`;
        end(failure('timeout', 'timeout', message));
      }, runSeconds * 1000);

      worker.onmessage = ({ data: event }: MessageEvent<RunEvent>) => {
        if (event.type === 'done') {
          this.idle?.terminate();
          this.idle = worker;
        }
        deliver(event);
      };
      worker.onerror = () =>
        end(failure('host-error', 'worker', 'The WebGPU worker failed to load. Reload the page.'));
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      else worker.postMessage(request);
    });
  }
}
