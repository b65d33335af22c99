import { deviceFacts } from '../../core/device-facts.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { Host } from '../jobs/host.ts';
import { bold, table } from './terminal.ts';

export async function listDevices(options: {
  json?: boolean;
  unsafeNoSandbox?: boolean;
}): Promise<void> {
  const host = await Host.open({
    limits: DEFAULT_LIMITS,
    unsafeNoSandbox: options.unsafeNoSandbox,
  });
  const description = await host.describe();
  if (options.json) return console.log(JSON.stringify(description, null, 2));
  for (const device of description.devices) {
    const facts = deviceFacts(device).filter(([label]) => label !== 'Extensions');
    console.log(`${bold(device.id)}  ${device.name}\n${table(facts, '  ')}\n`);
  }
  for (const { message } of description.gaps) console.log(message);
}
