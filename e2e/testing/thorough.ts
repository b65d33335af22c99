import { test } from 'vitest';

/** A slow test of a detail, which CI has no time for. `npm run test:thorough` runs it, and `npm test` reports it skipped. */
export const thorough = test.runIf(process.env.LANEWISE_THOROUGH);
