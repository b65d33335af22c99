import { failure, RunFailure } from '../../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../../core/events.ts';
import { execute } from '../../core/execute/execute.ts';
import { prepareJob } from '../../core/job.ts';
import { DEFAULT_LIMITS } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import { messageOf } from '../../core/wording.ts';
import { describeAdapter, requestAdapter, requestFullDevice } from './adapter.ts';
import { WebGpuDevice } from './device.ts';

let device: WebGpuDevice | undefined;

async function* run(request: RunRequest): AsyncGenerator<RunEvent> {
  try {
    const job = prepareJob(request, DEFAULT_LIMITS);
    // An adapter gives one device, so a lost device needs a new adapter too.
    if (!device || device.isLost) {
      const adapter = await requestAdapter();
      device = new WebGpuDevice(await requestFullDevice(adapter), describeAdapter(adapter));
    }
    yield { type: 'started', device: device.info };
    yield* execute(device, job);
  } catch (error) {
    const ending =
      error instanceof RunFailure ? error : failure('host-error', 'webgpu', messageOf(error));
    yield* failureEvents(ending, 0);
  }
}

onmessage = async ({ data }: MessageEvent<RunRequest>) => {
  for await (const event of run(data)) {
    postMessage(event, {
      transfer: event.type === 'chunk' ? [event.bytes.buffer as ArrayBuffer] : [],
    });
  }
};
