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

/** A real host for the tests of one file or group. Gives the function that runs a request on it. */
export function useHost(options = () => ({}), defaults = {}) {
  let host: Host;
  beforeAll(async () => {
    host = await Host.open({ limits: DEFAULT_LIMITS, ...options() });
  });
  afterAll(() => host.close());
  const run = async (request) => resultOf(await host.record({ ...defaults, ...request }));
  return Object.assign(run, { describe: () => host.describe() });
}
