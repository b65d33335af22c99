import { afterAll, describe, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { resultOf } from '../../core/result.ts';
import { Host } from '../../server/jobs/host.ts';
import { checksFor } from './suite.ts';

const host = await Host.open({ limits: DEFAULT_LIMITS });
const cards = (await host.describe()).devices.filter(({ processor }) => processor === 'gpu');
afterAll(() => host.close());

for (const device of cards.length > 0 ? cards : [{ id: 'no GPU here', kind: 'cuda' }]) {
  describe.skipIf(cards.length === 0)(device.id, () => {
    test.each(checksFor(device))('$name', async ({ request, verify }) => {
      verify(resultOf(await host.record({ ...request, device: device.id })));
    });
  });
}
