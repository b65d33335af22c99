import { execute } from '../execute/execute.ts';
import { prepareJob } from '../job.ts';
import { DEFAULT_LIMITS } from '../limits.ts';
import { RunFailure } from '../diagnostics.ts';
import { failureEvents } from '../events.ts';
import { resultOf, RunRecord } from '../result.ts';
import { scalarValueType } from '../signature.ts';

export const scalar = (name, type = 'i32') => ({ name, type: scalarValueType(type, type) });

export const pointer = (name, type = 'f32', readOnly = false) => ({
  name,
  type: {
    kind: 'pointer',
    name: `${type}*`,
    size: 8,
    space: 'global',
    readOnly,
    scalar: type,
    targetSize: Number(type.slice(1)) / 8,
  },
});

/** Keeps buffers and notes launches. `kernel` stands for what a launch does to the buffers. */
export class RecordingDevice {
  calls = [];
  memory = new Map();
  private finished = 0;
  info = {
    id: 'opencl:0',
    name: 'the test device',
    kind: 'opencl',
    supportsDouble: true,
    limits: {
      threadsPerBlock: 256,
      threads: [256, 256, 64],
      groups: [1000, 1000, 1000],
      sharedBytes: 1024,
      bufferBytes: 1e9,
    },
  };

  constructor(
    private parameters = [],
    private kernel = (_memory, _call) => {},
  ) {}

  load = async () => ({ kernels: [{ name: 'k', parameters: this.parameters }], diagnostics: [] });
  allocate = async (name, bytes) => void this.memory.set(name, new Uint8Array(bytes));
  write = async (name, bytes) => this.memory.get(name).set(bytes);
  read = async (name, into) => into.set(this.memory.get(name));
  release = () => this.memory.clear();

  launch(call) {
    this.calls.push(call);
    this.kernel(this.memory, call);
  }

  async finish() {
    const count = this.calls.length - this.finished;
    this.finished = this.calls.length;
    return Array(count).fill(1);
  }

  /** Runs a launch, with one small step unless it has its own. */
  async run(launch, text = '') {
    const record = new RunRecord();
    const request = {
      files: [{ name: 'k.cl', text }],
      launch: { steps: [{ kernel: 'k', global: [1] }], ...launch },
    };
    try {
      for await (const event of execute(this, prepareJob(request, DEFAULT_LIMITS)))
        record.add(event);
    } catch (error) {
      if (!(error instanceof RunFailure)) throw error;
      for (const event of failureEvents(error, 0)) record.add(event);
    }
    return resultOf(record);
  }
}
