/** A runner's further thread. It has a bundle of its own, since a launch waits for it to load. */
import { parentPort } from 'node:worker_threads';
import { Partner } from '../../ptx/split/partner.ts';
import type { KernelCode, Share } from '../../ptx/split/share.ts';
import { isSame } from './same-bytes.ts';

const port = parentPort!;
const partner = new Partner(isSame);

let last = Promise.resolve();
port.on('message', (work: Share | KernelCode) => {
  last = last.then(async () =>
    'state' in work ? port.postMessage(await partner.run(work)) : partner.prepare(work),
  );
});
