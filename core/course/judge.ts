import type { Diagnostic } from '../diagnostics.ts';
import type { RunEvent } from '../events.ts';
import { formatElement, type ExpectationReport } from '../launch/expect.ts';
import type { RunRecord } from '../result.ts';
import { formatCount } from '../wording.ts';
import type { GradeFailure } from './verdict.ts';

/** Turns what went wrong in one run into a failure, in the same words on the server and in a browser. */

/** The run says nothing about the code: the host is at fault, or lacks a compiler. */
export class CannotGrade extends Error {}

/** Trying again will not help. */
export class HostLacksTools extends CannotGrade {}

const HOST_LACKS = /^no-(?:runners|sandbox|device|worker|webgpu|adapter|[\w-]*compiler)/;
const MOST_DIAGNOSTICS = 10;
const LONGEST_MESSAGE = 2000;

/** Advice for someone who owns the launch or the server. */
const NOT_FOR_ATTENDEES = [
  / Does the grid cover the whole buffer\?/,
  / That looks like rounding: .*/,
  /, or make the buffer larger/,
  / \(--[\w-]+\)(?=\.)/,
  / If not, try a smaller launch\./,
  / For a template, name an instance [^.]*\./,
];

function forAttendee(message: string): string {
  const brief = message.slice(0, LONGEST_MESSAGE);
  return NOT_FOR_ATTENDEES.reduce((text, advice) => text.replace(advice, ''), brief);
}

export function isError({ severity }: Diagnostic): boolean {
  return severity === 'error';
}

/** Throws where the run ended for a reason that is not the code's. */
export function refuseHostTrouble({ outcome = 'host-error', diagnostics }: RunRecord): void {
  const error = diagnostics.find(isError);
  const isLacking = outcome === 'unsupported' && HOST_LACKS.test(error?.code ?? '');
  if (isLacking) throw new HostLacksTools(error!.message);
  if (outcome === 'host-error' || outcome === 'cancelled')
    throw new CannotGrade(error?.message ?? 'The run did not end.');
}

/** An attendee cannot change the launch, so hints about that are of no use. */
function isOfUse(entry: Diagnostic): boolean {
  return isError(entry) || !entry.field || entry.code === 'element-type';
}

function reworded({ finding, ...entry }: Diagnostic): Diagnostic {
  return {
    ...entry,
    message: forAttendee(entry.message),
    ...(finding && { finding: { ...finding, advice: forAttendee(finding.advice) } }),
  };
}

/** The errors first. */
export function diagnosticsFor({ diagnostics }: RunRecord): Diagnostic[] {
  return diagnostics
    .filter((entry) => entry.code !== 'mismatch' && isOfUse(entry))
    .toSorted((one, other) => Number(isError(other)) - Number(isError(one)))
    .slice(0, MOST_DIAGNOSTICS)
    .map(reworded);
}

/** For Run and Check of an exercise, which leave out the same advice as its grading. */
export function eventForAttendee(event: RunEvent): RunEvent | undefined {
  if (event.type === 'diagnostic')
    return isOfUse(event.diagnostic)
      ? { ...event, diagnostic: reworded(event.diagnostic) }
      : undefined;
  if (event.type !== 'expectation' || !event.report.pattern) return event;
  return { ...event, report: { ...event.report, pattern: forAttendee(event.report.pattern) } };
}

/** What Check found or what ended the run, if anything did. Wrong values are judged apart. */
export function runFailure(record: RunRecord): GradeFailure | undefined {
  refuseHostTrouble(record);
  const { outcome, exitCode } = record;
  const diagnostics = diagnosticsFor(record);
  const error = diagnostics.find(isError);
  if (!error) {
    if (outcome === 'ok' || outcome === 'mismatch') return undefined;
    const how = outcome === 'exit' ? `with status ${exitCode}` : `as ${outcome}`;
    return { code: outcome!, message: `The run ended ${how}.`, diagnostics };
  }
  if (outcome === 'launch-error') {
    const cause = error.field ? error.message.replace(`${error.field}: `, '') : error.message;
    const message = `The exercise cannot launch this: ${cause} Keep the starter's names and parameters.`;
    return { code: outcome, message, diagnostics: [] };
  }
  const isNamedByOutcome = ['compile-error', 'timeout', 'limit', 'unsupported'].includes(outcome!);
  const code = isNamedByOutcome && !error.finding ? outcome! : error.code;
  return { code, message: error.message, diagnostics };
}

export function wrongResult(report: ExpectationReport, shape: readonly number[]): GradeFailure {
  const { buffer, wrong, total, pattern } = report;
  const rows = report.first.map(({ index, expected, actual }) => ({
    element: formatElement(buffer, shape, index),
    expected,
    got: actual,
  }));
  const { element, got, expected } = rows[0]!;
  const sentences = [`${element} is ${got}, and should be ${expected}.`];
  if (pattern && (wrong > 1 || !pattern.endsWith(' wrong.'))) sentences.push(forAttendee(pattern));
  else if (wrong > 1)
    sentences.push(`It is wrong in ${formatCount(wrong)} of ${formatCount(total)} elements.`);
  const values = { buffer, wrong, total, rows };
  return { code: 'wrong-result', message: sentences.join(' '), diagnostics: [], values };
}

/** Where nothing ran, no case is to blame. */
export function concernsACase({ code }: GradeFailure): boolean {
  return code !== 'compile-error' && code !== 'launch-error';
}
