import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RunFailure } from '../../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../../core/events.ts';
import { prepareJob, type Job } from '../../core/job.ts';
import type { RunRequest } from '../../core/playground.ts';
import { RunRecord } from '../../core/result.ts';
import type { Kernel } from '../../core/signature.ts';
import { checkTarget, exportProgram, type Export } from '../../core/standalone/export-program.ts';
import { targetsFor, type Target } from '../../core/standalone/targets.ts';
import { readWgslKernels } from '../../core/standalone/wgsl-kernels.ts';
import { messageOf, plural } from '../../core/wording.ts';
import { Input } from './input.ts';
import { limitsFrom, UsageError } from './options.ts';
import { runLocally, type RunOptions } from './run.ts';
import { inert } from './terminal.ts';

export interface ExportOptions extends Pick<RunOptions, 'launch' | 'flag' | 'unsafeNoSandbox'> {
  to?: Target;
  title?: string;
  out?: string;
  force?: boolean;
}

/** Gives the exit status. */
export async function exportFiles(paths: string[], options: ExportOptions): Promise<number> {
  const limits = limitsFrom(options);
  const input = new Input();
  try {
    const request = await input.read(paths, options, limits);
    const job = prepareJob(request, limits);
    const target = options.to ?? targetsFor(job.language)[0]!;
    checkTarget(job, target);
    const kernels =
      job.language === 'wgsl' ? readWgslKernels(job) : await compile(request, job, options);
    write(
      exportProgram(job, kernels, target, { ...request, title: options.title ?? request.title }),
      options,
    );
    if (!job.launch)
      console.error('There is no launch file, so the launch was inferred from the signature.');
    return 0;
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    for (const event of failureEvents(error, 0)) input.print(event);
    return 1;
  }
}

async function compile(
  request: RunRequest,
  { limits }: Job,
  options: ExportOptions,
): Promise<Kernel[]> {
  const record = new RunRecord();
  const sink = (event: RunEvent): void => record.add(event);
  await runLocally({ ...request, compileOnly: true }, limits, options, sink);
  const { outcome = 'host-error', diagnostics, kernels = [] } = record;
  if (outcome !== 'ok') throw new RunFailure(outcome, diagnostics);
  return kernels;
}

function write({ name, files }: Export, { out, force }: ExportOptions): void {
  if (out === '-') {
    if (files.length === 1) return void process.stdout.write(files[0]!.content);
    throw new UsageError(
      `this export is ${plural(files.length, 'file')}, so --out needs a folder.`,
    );
  }
  const folder = out ?? (files.length > 1 ? name : '.');
  const paths = files.map((file) => join(folder, file.name));
  const taken = force ? undefined : paths.find((path) => existsSync(path));
  if (taken) throw new UsageError(`${inert(taken)} exists already. --force replaces it.`);
  for (const [index, path] of paths.entries()) {
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, files[index]!.content);
    } catch (error) {
      throw new UsageError(`cannot write ${inert(path)}: ${messageOf(error)}`);
    }
    console.log(inert(path));
  }
}
