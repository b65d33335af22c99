import type { Logger } from 'pino';
import type { Host } from '../jobs/host.ts';
import type { EventSink } from '../jobs/supervise.ts';
import type { LinkStore } from '../store/links.ts';
import type { AccessRules } from './access.ts';

/** What the HTTP routes and the socket share. */
export interface Service {
  host: Host;
  access: AccessRules;
  /** A string says why this server has none. */
  links: LinkStore | string;
  /** Anyone may run and share here. */
  isPublic?: boolean | undefined;
  log: Logger;
  version: string;
  heartbeatMs: number;
}

/** Logs how each run ended. Source, output and tokens never reach the log. */
export function logged(log: Logger, sink: EventSink): EventSink {
  let device: string | undefined;
  return (event) => {
    if (event.type === 'started') device = event.device?.id;
    if (event.type === 'done') {
      const level = event.outcome === 'host-error' ? 'warn' : 'debug';
      log[level]({ device, outcome: event.outcome, ms: Math.round(event.totalMs) }, 'run ended');
    }
    return sink(event);
  };
}
