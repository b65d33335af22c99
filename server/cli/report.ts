import type { Diagnostic } from '../../core/diagnostics.ts';
import type { RunEvent } from '../../core/events.ts';
import { formatLaunch } from '../../core/launch/text.ts';
import type { BufferContents, RunRecord } from '../../core/result.ts';
import { elementCount, formatScalar, viewAs } from '../../core/scalar.ts';
import { sourceLine, type SourceFile } from '../../core/source/files.ts';
import { formatCount, formatDuration, plural } from '../../core/wording.ts';
import { printFiles } from './save-files.ts';
import { bold, dim, green, inert, red, table, yellow } from './terminal.ts';

/** A run as people read it: results on stdout as they come, messages about it on stderr. */

export const VALUES_SHOWN = 8;
const LONGEST_EXCERPT = 200;
const COLOURS = { error: red, warning: yellow, note: dim };

export function printEvent(event: RunEvent, files: readonly SourceFile[]): void {
  if (event.type === 'output') {
    const stream = process[event.stream];
    stream.write(stream.isTTY ? inert(event.text) : event.text);
  }
  if (event.type === 'diagnostic') console.error(formatDiagnostic(event.diagnostic, files));
  if (event.type === 'inferred') console.error(dim(inert(formatLaunch(event.launch).trimEnd())));
  if (event.type === 'queued') console.error(dim(`Waiting, number ${event.position} in line`));
}

export function formatDiagnostic(entry: Diagnostic, files: readonly SourceFile[]): string {
  const { severity, file, line, column, related } = entry;
  const place = (...parts: (string | number | null)[]): string =>
    parts[0] === null ? '' : `${inert(parts.filter((part) => part !== null).join(':'))}: `;
  const lines = [
    `${bold(place(file, line, column))}${COLOURS[severity](severity)}: ${inert(entry.message)}`,
  ];
  const excerpt = sourceLine(files, file, line);
  if (excerpt?.trim() && excerpt.length <= LONGEST_EXCERPT) {
    lines.push(`    ${inert(excerpt)}`);
    const before = inert(excerpt.slice(0, (column ?? 1) - 1)).replace(/[^\t]/g, ' ');
    if (column !== null) lines.push(`    ${before}${green('^')}`);
  }
  for (const row of entry.figure?.split('\n') ?? []) lines.push(`    ${inert(row)}`);
  for (const note of related) lines.push(`  ${place(note.file, note.line)}${inert(note.message)}`);
  return lines.join('\n');
}

function preview({ type, shape, bytes }: BufferContents): string {
  const elements = viewAs(type, bytes);
  const length = Math.min(elements.length, VALUES_SHOWN);
  const values = Array.from({ length }, (_, index) => formatScalar(type, elements[index]!));
  return values.join(' ') + (length < elementCount(shape) ? ' …' : '');
}

/** A race leaves the outcome `ok`, which alone would read as a clean run. */
export function describeOutcome({ outcome, exitCode, diagnostics }: RunRecord): string {
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
  if (outcome === 'ok' && errors > 0) return `ok, but with ${plural(errors, 'error')}`;
  return outcome === 'exit' ? `exit ${exitCode}` : (outcome ?? 'host-error');
}

export function printSummary(record: RunRecord, areFilesSaved = false): void {
  const { device, timings, measurement, buffers } = record;
  if (record.stdout && !record.stdout.endsWith('\n')) console.log();
  const rows = buffers.map((each) => [
    each.name,
    `${each.type}[${each.shape.join('][')}]`,
    preview(each),
  ]);
  if (rows.length > 0) console.log(inert(table(rows)));
  printFiles(record.files, areFilesSaved);
  for (const { buffer, total, wrong } of record.expectations) {
    if (wrong === 0)
      console.log(`${green('✓')} ${inert(buffer)} is as expected (${plural(total, 'element')})`);
  }
  if (measurement) {
    const { samplesMs, medianMs, minMs, maxMs } = measurement;
    const [median, least, most] = [medianMs, minMs, maxMs].map(formatDuration);
    console.log(
      `${device?.simulated ? 'simulation' : 'kernel'} over ${formatCount(samplesMs.length)} runs: median ${median}, ${least} to ${most}`,
    );
  }
  const times = (['compile', 'upload', 'kernel', 'download', 'total'] as const)
    .filter((name) => timings[`${name}Ms`] > 0)
    .map(
      (name) =>
        `${name === 'kernel' && device?.simulated ? 'simulation' : name} ${formatDuration(timings[`${name}Ms`])}`,
    );
  const where = device ? ` on ${inert(device.name)} (${inert(device.id)})` : '';
  const outcome = describeOutcome(record);
  console.log(
    `${bold((outcome === 'ok' ? green : red)(outcome))}${where}  ${dim(times.join(', '))}`.trimEnd(),
  );
}
