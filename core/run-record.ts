import type { DeviceInfo } from './device.ts';
import type { Diagnostic, Outcome } from './diagnostics.ts';
import type { Measurement, Phase, PtxCode, RunEvent, StepTiming } from './events.ts';
import type { ExpectationReport } from './launch/expect.ts';
import type { Launch } from './launch/schema.ts';
import type { Listing } from './listing.ts';
import type { Profile } from './profile/schema.ts';
import { byteLengthOf, type LaunchCapture } from './program/capture.ts';
import type { ApiCall } from './program/events.ts';
import { elementCount, sizeOf, type ScalarType } from './scalar.ts';
import type { Kernel } from './signature.ts';

export interface BufferContents {
  name: string;
  type: ScalarType;
  shape: number[];
  /** Shorter than the shape when the request set `maxValues`. */
  bytes: Uint8Array;
}

/** A buffer as it was between the passes of a loop. */
export interface AnimatedBuffer extends Omit<BufferContents, 'bytes'> {
  /** The passes done at each frame, those still to come included. */
  passes: number[];
  frames: Uint8Array[];
  thinned: string | null;
}

export interface WrittenFile {
  name: string;
  bytes: Uint8Array;
}

export interface Timings {
  compileMs: number;
  uploadMs: number;
  kernelMs: number;
  downloadMs: number;
  totalMs: number;
}

/** What a run's events add up to. Lists are replaced, never changed, so a view can watch them. */
export class RunRecord {
  outcome: Outcome | undefined;
  queuePosition: number | undefined;
  phase: Phase | undefined;
  device: DeviceInfo | null = null;
  stdout = '';
  stderr = '';
  diagnostics: Diagnostic[] = [];
  kernels: Kernel[] | undefined;
  compiler: string | undefined;
  inferredLaunch: Launch | undefined;
  code: PtxCode | undefined;
  listing: Listing | undefined;
  progress: number | undefined;
  /** Only buffers that have arrived in full. */
  buffers: BufferContents[] = [];
  expectations: ExpectationReport[] = [];
  /** What wrong buffers should hold. This and `animations` come only where `pictures` was asked for. */
  expected: BufferContents[] = [];
  animations: AnimatedBuffer[] = [];
  measurement: Measurement | undefined;
  profile: Profile | undefined;
  /** These five come only from a program. */
  exitCode: number | null = null;
  files: WrittenFile[] = [];
  calls: ApiCall[] = [];
  omittedCalls = 0;
  capture: LaunchCapture | undefined;
  timings: Timings = { compileMs: 0, uploadMs: 0, kernelMs: 0, downloadMs: 0, totalMs: 0 };
  private arriving: { bytes: Uint8Array; keep(bytes: Uint8Array): void } | undefined;
  private readonly stepsByPath = new Map<string, StepTiming>();

  get steps(): StepTiming[] {
    return [...this.stepsByPath.values()];
  }

  add(event: RunEvent): void {
    switch (event.type) {
      case 'queued':
        this.queuePosition = event.position;
        break;
      case 'started':
        this.queuePosition = undefined;
        this.device = event.device;
        break;
      case 'restarted':
        Object.assign(this, new RunRecord());
        break;
      case 'phase':
        this.phase = event.phase;
        break;
      case 'diagnostic':
        this.diagnostics = [...this.diagnostics, event.diagnostic];
        break;
      case 'compiled':
        this.queuePosition = undefined;
        this.kernels = event.kernels;
        this.compiler = event.compiler;
        break;
      case 'ptx':
        this.code = event.code;
        break;
      case 'listing':
        this.listing = event.listing;
        break;
      case 'progress':
        this.progress = event.share;
        break;
      case 'inferred':
        this.inferredLaunch = event.launch;
        break;
      case 'output':
        this[event.stream] += event.text;
        break;
      case 'step':
        this.progress = undefined;
        this.stepsByPath.set(event.step.path, event.step);
        break;
      case 'timing':
        this.timings = { ...this.timings, [event.name]: event.ms };
        break;
      case 'buffer': {
        const { name, elementType: type, shape, byteLength } = event;
        this.awaitBytes(byteLength, (bytes) => {
          this.buffers = [...this.buffers, { name, type, shape, bytes }];
        });
        break;
      }
      case 'expected':
        this.awaitExpected(event.name);
        break;
      case 'animation': {
        const { name, elementType: type, shape, passes, thinned } = event;
        this.animations = [...this.animations, { name, type, shape, passes, frames: [], thinned }];
        break;
      }
      case 'frame':
        this.awaitFrame(event.name);
        break;
      case 'chunk':
        this.receive(event.offset, event.bytes);
        break;
      case 'expectation':
        this.expectations = [...this.expectations, event.report];
        break;
      case 'measured':
        this.measurement = event.measurement;
        break;
      case 'profile':
        this.profile = event.profile;
        break;
      case 'calls':
        this.calls = [...this.calls, ...event.calls];
        this.omittedCalls = event.omitted;
        break;
      case 'file':
        this.awaitBytes(event.byteLength, (bytes) => {
          this.files = [...this.files, { name: event.name, bytes }];
        });
        break;
      case 'capture':
        this.awaitBytes(byteLengthOf(event.state), (bytes) => {
          this.capture = { state: event.state, bytes };
        });
        break;
      case 'exit':
        this.exitCode = event.code;
        break;
      case 'done':
        this.outcome = event.outcome;
        this.timings = { ...this.timings, totalMs: event.totalMs };
        break;
    }
  }

  private awaitExpected(name: string): void {
    const buffer = this.buffers.find((each) => each.name === name);
    if (!buffer) return;
    this.awaitBytes(buffer.bytes.length, (bytes) => {
      this.expected = [...this.expected, { ...buffer, bytes }];
    });
  }

  private awaitFrame(name: string): void {
    const index = this.animations.findIndex((each) => each.name === name);
    const animation = this.animations[index];
    if (!animation) return;
    this.awaitBytes(elementCount(animation.shape) * sizeOf(animation.type), (bytes) => {
      const frames = [...animation.frames, bytes];
      this.animations = this.animations.with(index, { ...animation, frames });
    });
  }

  private awaitBytes(length: number, keep: (bytes: Uint8Array) => void): void {
    this.arriving = { bytes: new Uint8Array(length), keep };
    this.receive(0, new Uint8Array());
  }

  private receive(offset: number, bytes: Uint8Array): void {
    const { arriving } = this;
    if (!arriving) return;
    arriving.bytes.set(bytes, offset);
    if (offset + bytes.length < arriving.bytes.length) return;
    arriving.keep(arriving.bytes);
    this.arriving = undefined;
  }
}
