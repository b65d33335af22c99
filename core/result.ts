import type { DeviceInfo } from './device.ts';
import type { Diagnostic, Outcome } from './diagnostics.ts';
import type { Measurement, PtxCode, StepTiming } from './events.ts';
import type { ExpectationReport } from './launch/expect.ts';
import type { Launch } from './launch/schema.ts';
import type { Listing } from './listing.ts';
import type { Profile } from './profile/schema.ts';
import type { ApiCall } from './program/events.ts';
import type { BufferContents, RunRecord, Timings } from './run-record.ts';
import { elementCount, toJsonValue, viewAs, type ScalarType } from './scalar.ts';
import type { Kernel } from './signature.ts';
import { encodeBase64 } from './source/decode.ts';

export * from './run-record.ts';

/** A run's record as JSON, for `run --json` and `POST /api/run`. */

export const MAX_JSON_VALUES = 1_000_000;

export interface JsonBuffer {
  type: ScalarType;
  shape: number[];
  values: (number | string)[];
  truncated?: true;
}

/** The answer of `run --json` and `POST /api/run`. */
export interface RunResult {
  outcome: Outcome;
  device: Pick<DeviceInfo, 'id' | 'name' | 'kind' | 'simulated'> | null;
  stdout: string;
  stderr: string;
  /** A program's exit status; a kernel has none. */
  exitCode: number | null;
  buffers: Record<string, JsonBuffer>;
  diagnostics: Diagnostic[];
  timings: Timings;
  steps: StepTiming[];
  expectations: ExpectationReport[];
  kernels: Kernel[] | undefined;
  inferredLaunch: Launch | undefined;
  measurement: Measurement | undefined;
  code: PtxCode | undefined;
  listing: Listing | undefined;
  profile?: Profile | undefined;
  /** What a program wrote, and its timeline on the simulator. */
  files?: { name: string; base64: string }[] | undefined;
  calls?: ApiCall[] | undefined;
  omittedCalls?: number | undefined;
}

function jsonBuffer({ type, shape, bytes }: BufferContents): JsonBuffer {
  const elements = viewAs(type, bytes);
  const length = Math.min(elements.length, MAX_JSON_VALUES);
  const values = Array.from({ length }, (_, index) => toJsonValue(elements[index]!));
  return { type, shape, values, ...(length < elementCount(shape) && { truncated: true }) };
}

export function resultOf(record: RunRecord): RunResult {
  const buffers = record.buffers.map((buffer) => [buffer.name, jsonBuffer(buffer)] as const);
  return { ...summaryOf(record), buffers: Object.fromEntries(buffers) };
}

/** The JSON of `resultOf` a buffer at a time, since all of it may be too long for one string. */
export function* resultAsJson(record: RunRecord): Generator<string> {
  yield `${JSON.stringify(summaryOf(record)).slice(0, -1)},"buffers":{`;
  for (const [index, buffer] of record.buffers.entries()) {
    yield `${index > 0 ? ',' : ''}${JSON.stringify(buffer.name)}:${JSON.stringify(jsonBuffer(buffer))}`;
  }
  yield '}}\n';
}

function summaryOf(record: RunRecord): Omit<RunResult, 'buffers'> {
  const { device, stdout, stderr, diagnostics, timings, steps, expectations } = record;
  return {
    outcome: record.outcome ?? 'host-error',
    device: device && {
      id: device.id,
      name: device.name,
      kind: device.kind,
      simulated: device.simulated,
    },
    stdout,
    stderr,
    exitCode: record.exitCode,
    diagnostics,
    timings,
    steps,
    expectations,
    kernels: record.kernels,
    inferredLaunch: record.inferredLaunch,
    measurement: record.measurement,
    code: record.code,
    listing: record.listing,
    profile: record.profile,
    ...(record.files.length > 0 && {
      files: record.files.map(({ name, bytes }) => ({ name, base64: encodeBase64(bytes) })),
    }),
    ...(record.calls.length > 0 && { calls: record.calls, omittedCalls: record.omittedCalls }),
  };
}
