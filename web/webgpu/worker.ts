import { serveRuns } from '../worker-side.ts';
import { describeAdapter, requestAdapter, requestFullDevice } from './adapter.ts';
import { WebGpuDevice } from './device.ts';

let device: WebGpuDevice | undefined;

serveRuns(async () => {
  // An adapter gives one device, so a lost device needs a new adapter too.
  if (!device || device.isLost) {
    const adapter = await requestAdapter();
    device = new WebGpuDevice(await requestFullDevice(adapter), describeAdapter(adapter));
  }
  return device;
});
