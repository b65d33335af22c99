import type { RunEvent } from '../core/events.ts';
import type { RunRequest } from '../core/playground.ts';

export interface Execution {
  sink: (event: RunEvent) => void;
  signal: AbortSignal;
  /** Nobody is waiting, so it should give way to those who are. */
  background?: boolean;
}

/** The server, or this browser's GPU. It never rejects, and its last event is always `done`. */
export interface Executor {
  run(request: RunRequest, execution: Execution): Promise<void>;
}
