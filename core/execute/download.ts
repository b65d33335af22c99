import type { Device } from '../device.ts';
import { diagnostic, type Diagnostic } from '../diagnostics.ts';
import type { RunEvent } from '../events.ts';
import type { Job } from '../job.ts';
import type { Expectation, PlannedBuffer } from '../launch/buffers.ts';
import { checkExpectation, formatElement, type ExpectationReport } from '../launch/expect.ts';
import { sizeOf, viewAs, type Elements, type Scalar } from '../scalar.ts';
import { formatCount } from '../wording.ts';
import { inChunks } from './chunks.ts';
import type { Plan } from './run.ts';

/** Reads every buffer back and checks it. Gives whether all expectations held. */
export async function* download(
  device: Device,
  plan: Plan,
  job: Job,
): AsyncGenerator<RunEvent, boolean> {
  let ms = 0;
  let allRight = true;
  for (const buffer of plan.buffers.values()) {
    const storage = plan.buffers.get(plan.schedule.storage.get(buffer.name)!)!;
    const whole = buffer.blank();
    const startedAt = performance.now();
    await device.read(storage.name, whole);
    ms += performance.now() - startedAt;
    for (const { shown, from } of buffer.parts) {
      if (!(yield* present(shown, from(whole), () => from(storage.initial()), job)))
        allRight = false;
    }
  }
  yield { type: 'timing', name: 'downloadMs', ms };
  return allRight;
}

/** Sends a buffer, or one field of its structs. Gives whether it is as expected. */
function* present(
  buffer: PlannedBuffer,
  bytes: Uint8Array,
  initial: () => Uint8Array,
  job: Job,
): Generator<RunEvent, boolean> {
  const { name, type, shape, expectation } = buffer;
  const byteLength = Math.min(bytes.length, (job.maxValues ?? Infinity) * sizeOf(type));
  yield { type: 'buffer', name, elementType: type, shape: [...shape], byteLength };
  yield* inChunks(name, bytes.subarray(0, byteLength));
  if (!expectation) return true;

  const actual = viewAs(type, bytes);
  const expected = job.pictures ? new Uint8Array(byteLength) : undefined;
  const check = expected ? recording(expectation, viewAs(type, expected)) : expectation;
  const report = checkExpectation(buffer, check, actual, () => viewAs(type, initial()));
  yield { type: 'expectation', report };
  if (report.wrong === 0) return true;
  if (expected) {
    yield { type: 'expected', name };
    yield* inChunks(name, expected);
  }
  yield { type: 'diagnostic', diagnostic: describeMismatch(report, shape, expectation.field) };
  return false;
}

/** Keeps the expected values while they are checked, since working them out may be the slow part. */
function recording(expectation: Expectation, into: Elements): Expectation {
  const { length } = into;
  const element = (index: number): Scalar => {
    const value = expectation.element(index);
    if (index < length) into[index] = value;
    return value;
  };
  return { ...expectation, element };
}

function describeMismatch(
  report: ExpectationReport,
  shape: readonly number[],
  field: string,
): Diagnostic {
  const { buffer, wrong, total, pattern } = report;
  const { index, actual, expected } = report.first[0]!;
  const message = [
    `${buffer} is wrong in ${formatCount(wrong)} of ${formatCount(total)} elements:`,
    `${formatElement(buffer, shape, index)} is ${actual}, expected ${expected}.`,
    ...(pattern ? [pattern] : []),
  ].join(' ');
  return diagnostic('error', 'mismatch', message, { field });
}
