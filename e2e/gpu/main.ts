/** Runs the GPU suite on every card, and writes each result to `--out` if that is given. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { resultOf } from '../../core/result.ts';
import { messageOf } from '../../core/wording.ts';
import { Host } from '../../server/jobs/host.ts';
import { checksFor } from './suite.ts';

const { values } = parseArgs({
  options: { out: { type: 'string' }, 'unsafe-no-sandbox': { type: 'boolean' } },
});
const host = await Host.open({
  limits: DEFAULT_LIMITS,
  unsafeNoSandbox: values['unsafe-no-sandbox'],
});
const { devices, gaps } = await host.describe();
for (const { message } of gaps) console.log(message);

let [passed, failed] = [0, 0];
for (const device of devices.filter(({ processor }) => processor === 'gpu')) {
  for (const check of checksFor(device)) {
    const result = resultOf(await host.record({ ...check.request, device: device.id }));
    if (values.out) {
      mkdirSync(values.out, { recursive: true });
      writeFileSync(
        join(values.out, `${device.id} ${check.name}.json`.replace(/[^\w.]+/g, '-')),
        JSON.stringify(result),
      );
    }
    try {
      check.verify(result);
      passed++;
    } catch (error) {
      console.log(`${device.id} ${check.name}: ${messageOf(error)}`);
      failed++;
    }
  }
}
await host.close();
console.log(
  passed + failed > 0 ? `${passed} passed, ${failed} failed` : 'Skipped: there is no GPU here.',
);
process.exitCode = failed > 0 ? 1 : 0;
