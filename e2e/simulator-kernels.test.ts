import { beforeAll, describe, expect, test } from 'vitest';
import { simulatorFor, TIERS } from '../ptx/testing/simulate.ts';
import { launchFor, REFERENCES } from './kernels/references.ts';
import { casesIn } from './testing/files.ts';
import { source, useHost } from './testing/host.ts';

const compile = useHost();

describe.each(casesIn('e2e/kernels', '.cu'))('$name', ({ name, text }) => {
  let builds;

  beforeAll(async () => {
    const { code, diagnostics } = await compile(
      source(name, text, undefined, { emitPtx: { defines: {}, kernelNames: [] } }),
    );
    expect(diagnostics).toEqual([]);
    builds = {
      optimised: TIERS.map((tier) => simulatorFor(tier, code)),
      debug: TIERS.map((tier) => simulatorFor(tier, { ...code, ptx: code.debugPtx })),
    };
  });

  describe.each(['optimised', 'debug'])('%s', (build) => {
    test.each(REFERENCES[name])(
      '$kernel agrees with its reference, and the tiers with each other',
      async (reference) => {
        const results = [];
        for (const run of builds[build]) {
          const { outcome, diagnostics, buffers } = await run(
            source(name, text, launchFor(reference)),
          );
          expect(diagnostics.map(({ message, line }) => `${line}: ${message}`)).toEqual([]);
          expect(outcome).toBe('ok');
          results.push(Buffer.from(buffers[1].bytes).toString('hex'));
        }
        expect(new Set(results).size).toBe(1);
      },
    );
  });
});
