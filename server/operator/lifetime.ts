import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { OperatorStatus } from '../../core/operator.ts';

/** At the end of its lifetime a machine gives its runs this long. It is being paid for. */
const LAST_RUNS_MS = 120_000;
const CLOSING_MS = 10_000;

export type ExitReason = 'idle' | 'lifetime' | 'error';

export interface LifetimeSettings {
  /** Both in seconds. */
  idleExit?: number | undefined;
  maxLifetime?: number | undefined;
  onExit?: string | undefined;
}

/** Decides when a server or a worker ends by itself, so that a rented machine can switch off. */
export class Lifetime {
  /** Finding the devices and joining a fleet can be slow, and that is not idle time. */
  private readyAt = Infinity;

  constructor(
    private readonly settings: LifetimeSettings,
    private readonly log: Logger,
  ) {}

  remaining(idleMs: number): Pick<OperatorStatus, 'idleExitInMs' | 'lifetimeEndsInMs'> {
    const left = (seconds: number | undefined, usedMs: number): number | undefined =>
      seconds && Math.max(0, 1000 * seconds - usedMs);
    const readyForMs = Math.max(0, performance.now() - this.readyAt);
    return {
      idleExitInMs: left(this.settings.idleExit, Math.min(idleMs, readyForMs)),
      lifetimeEndsInMs: left(this.settings.maxLifetime, performance.now()),
    };
  }

  /** To be called once work can come. Never resolves where neither time is set. */
  async over(host: { idleMs: number }): Promise<ExitReason> {
    this.readyAt = performance.now();
    for (;;) {
      const { idleExitInMs = Infinity, lifetimeEndsInMs = Infinity } = this.remaining(host.idleMs);
      if (idleExitInMs === 0) return 'idle';
      if (lifetimeEndsInMs === 0) return 'lifetime';
      await sleep(Math.min(idleExitInMs, lifetimeEndsInMs, 2 ** 31 - 1), null, { ref: false });
    }
  }

  /** Nothing that hangs or throws on the way can keep the command from being run. Gives the exit status. */
  async end(
    reason: ExitReason,
    { drain, close }: { drain?: () => Promise<unknown>; close?: () => Promise<unknown> } = {},
  ): Promise<number> {
    const { log, settings } = this;
    log.info({ reason }, 'ending');
    await Promise.race([drain?.(), sleep(LAST_RUNS_MS)]).catch(() => undefined);
    await Promise.race([close?.(), sleep(CLOSING_MS)]).catch(() => undefined);
    if (settings.onExit === undefined) return Number(reason === 'error');
    const env = { ...process.env, LANEWISE_EXIT_REASON: reason };
    const command = spawn(settings.onExit, { shell: true, stdio: ['ignore', 1, 2], env });
    const [status] = (await once(command, 'exit').catch(() => [127])) as [number | null];
    if (status !== 0) log.error({ status }, 'the --on-exit command failed');
    return Number(reason === 'error' || status !== 0);
  }
}
