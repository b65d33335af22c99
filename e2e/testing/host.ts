import { afterAll, beforeAll } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { resultOf } from '../../core/result.ts';
import { Host } from '../../server/jobs/host.ts';

export function source(name, text, launch?, rest = {}) {
  return { files: [{ name, text }], launch, ...rest };
}

export function firstError(result) {
  return result.diagnostics.find(({ severity }) => severity === 'error');
}

/**
 * For a run that must get somewhere before it times out. A busy machine may keep it from that, so it
 * is given longer until `gotThere`. The last result is given in any case, for the test to judge.
 */
export async function withEnoughTime(runFor, gotThere) {
  let result;
  for (const seconds of [1, 5, 20]) if (gotThere((result = await runFor(seconds)))) break;
  return result;
}

/** Kept, with its runners and all that it has compiled, for the next file. It ends with the worker. */
let usualHost: Promise<Host> | undefined;

/**
 * A real host for the tests of one file or group, which is their own only if they give options.
 * Gives the function that runs a request on it.
 */
export function useHost(options?, defaults = {}) {
  const open = () => Host.open({ limits: DEFAULT_LIMITS, ...options?.() });
  let host: Host;
  beforeAll(async () => {
    host = await (options ? open() : (usualHost ??= open()));
  });
  afterAll(() => options && host.close());
  const run = async (request) => resultOf(await host.record({ ...defaults, ...request }));
  return Object.assign(run, {
    describe: () => host.describe(),
    record: (request) => host.record(request),
  });
}
