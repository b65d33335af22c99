import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from '../core/execute/measure.ts';
import type { RunRequest } from '../core/playground.ts';
import type { Workbench } from '../e2e/testing/browser.ts';
import type { Client } from '../e2e/testing/socket.ts';

/** Does the work once, checks its result, and gives the milliseconds that count. */
export type Contender = () => Promise<number>;

export type Comparison = {
  work: string;
  peer: string;
  /** How many times faster, or smaller, Lanewise is. */
  ratio: number;
  target: number | undefined;
} & ({ peerMs: number; lanewiseMs: number } | { peerBytes: number; lanewiseBytes: number });

const ROUNDS = 7;
const QUIET_POLL_MS = 200;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Waits for background work, such as a runner warming up, so that it slows neither side. */
export async function untilQuiet(): Promise<void> {
  const busyMs = (): number => cpus().reduce((sum, { times }) => sum + times.user + times.sys, 0);
  for (let quiet = 0, polls = 0; quiet < 3 && polls < 50; polls++) {
    const before = busyMs();
    await sleep(QUIET_POLL_MS);
    quiet = busyMs() - before < 0.3 * QUIET_POLL_MS ? quiet + 1 : 0;
  }
}

/** Each one's times, taking turns so that a slow minute hits all alike. The first round is not counted. */
async function sample(contenders: readonly Contender[], rounds: number): Promise<number[][]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      await untilQuiet();
      const ms = await contender();
      if (round > 0) samples[index]!.push(ms);
    }
  }
  return samples;
}

export async function medians(contenders: readonly Contender[]): Promise<number[]> {
  return (await sample(contenders, ROUNDS)).map((each) => quantile(each, 0.5));
}

/** For a kernel's own time: its work never varies, so all that is above its best is the machine's noise. */
export async function fastest(contenders: readonly Contender[]): Promise<number[]> {
  return (await sample(contenders, 2 * ROUNDS)).map((each) => Math.min(...each));
}

export function requireOk(outcome: string | null): void {
  if (outcome !== 'ok') throw new Error(`the run ended as ${outcome}`);
}

/** Runs in the page: from the press of Run to the outcome being in the document. */
const PRESS_RUN = `new Promise((resolve) => {
  const startedAt = performance.now();
  [...document.querySelectorAll('button')].find((button) => button.textContent.trim() === 'Run').click();
  const check = () => {
    if (document.querySelector('[data-outcome]')) resolve(performance.now() - startedAt);
  };
  new MutationObserver(check).observe(document.body, { childList: true, subtree: true, attributeFilter: ['data-outcome'] });
})`;

export async function pressRun(workbench: Workbench): Promise<number> {
  const ms = await workbench.page.evaluate<number>(PRESS_RUN);
  requireOk(await workbench.outcome());
  return ms;
}

/** Until the last event has come. Turning its buffers into lists of numbers is only for the check. */
export async function overSocket(client: Client, request: RunRequest): Promise<number> {
  const startedAt = performance.now();
  let endedAt = startedAt;
  const run = client.start(request);
  await run.until(({ type }) => {
    endedAt = performance.now();
    return type === 'done';
  });
  requireOk((await run.result).outcome);
  return endedAt - startedAt;
}

export function compare(
  work: string,
  lanewiseMs: number,
  peer: string,
  peerMs: number,
  target: number | undefined,
): Comparison {
  return { work, peer, peerMs, lanewiseMs, ratio: peerMs / lanewiseMs, target };
}

export function compareBytes(
  work: string,
  lanewiseBytes: number,
  peer: string,
  peerBytes: number,
  target: number | undefined,
): Comparison {
  return { work, peer, peerBytes, lanewiseBytes, ratio: peerBytes / lanewiseBytes, target };
}
