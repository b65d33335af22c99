import { once } from 'node:events';
import { RunFailure } from '../../core/diagnostics.ts';
import { failureEvents, type RunEvent } from '../../core/events.ts';
import { holderOf } from '../../core/launch/display.ts';
import { locateField, parseLaunchText } from '../../core/launch/text.ts';
import { LIMIT_SETTINGS, type LimitName, type Limits } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import { MAX_JSON_VALUES, resultAsJson, RunRecord } from '../../core/result.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { isRecord } from '../../core/validation.ts';
import { Host } from '../jobs/host.ts';
import { defaultDataDir } from '../paths.ts';
import { withDataFiles } from './gather-data.ts';
import { findLaunchFile, gatherSources } from './gather.ts';
import { givenLimits, limitsFrom, UsageError } from './options.ts';
import { printEvent, printSummary, VALUES_SHOWN } from './report.ts';
import { checkBufferNames, parseSave, saveAll } from './save.ts';

export interface RunOptions {
  launch?: string;
  device?: string;
  check?: boolean;
  profile?: boolean;
  flag?: string[];
  repeat?: number;
  timeout?: number;
  save?: string[];
  server?: string;
  token?: string;
  json?: boolean;
  unsafeNoSandbox?: boolean;
}

/** Gives the exit status. */
export async function run(paths: string[], argv: string[], options: RunOptions): Promise<number> {
  checkOptions(options);
  const { device, check, profile, flag: flags, repeat, timeout, json, server } = options;
  const limits = limitsFrom(options);
  const saves = (options.save ?? []).map(parseSave);
  const record = new RunRecord();
  let files: SourceFile[] = [];
  let launchFile: SourceFile | undefined;
  const sink = (received: RunEvent): void => {
    const event = launchFile ? placeInLaunch(received, launchFile) : received;
    record.add(event);
    if (!json) printEvent(event, launchFile ? [...files, launchFile] : files);
  };

  try {
    files = gatherSources(paths, limits);
    launchFile = findLaunchFile(paths[0]!, options.launch, limits);
    const launch = launchFile && parseLaunchText(launchFile);
    if (isRecord(launch) && isRecord(launch.buffers)) {
      // A struct's fields are known only after compiling.
      const wholes = saves.map((save) => ({ ...save, buffer: holderOf(save.buffer) }));
      checkBufferNames(wholes, Object.keys(launch.buffers));
    }
    const maxValues = saves.length > 0 ? undefined : json ? MAX_JSON_VALUES : VALUES_SHOWN;
    const request = {
      ...withDataFiles({ files, launch }, { paths, launchPath: launchFile?.name }, limits),
      flags,
      argv,
      device,
      check,
      profile,
      repeat,
      timeout,
      maxValues,
    };
    if (server)
      await (await import('./remote.ts')).runRemotely(server, options.token, request, sink);
    else await runLocally(request, limits, options, sink);
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    failureEvents(error, 0).forEach(sink);
  }

  if (json) {
    for (const piece of resultAsJson(record)) {
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    }
  } else printSummary(record);

  if (record.outcome === 'ok' || record.outcome === 'mismatch') {
    await saveAll(saves, record.buffers);
  } else if (saves.length > 0) console.error('Nothing was saved, because the run did not finish.');
  const hasError = record.diagnostics.some(({ severity }) => severity === 'error');
  return record.outcome === 'ok' && !hasError ? 0 : 1;
}

function checkOptions(options: RunOptions): void {
  const { device, server } = options;
  if (device !== undefined && !/^(?:opencl|cuda|sim|webgpu)(?::.+)?$/.test(device)) {
    throw new UsageError(
      `--device takes opencl, cuda, sim or an id from \`lanewise devices\`, not ${device}.`,
    );
  }
  const local = Object.keys(givenLimits(options)).find((name) => name !== 'runSeconds');
  if (server && local) {
    throw new UsageError(
      `${LIMIT_SETTINGS[local as LimitName].flag} is the server's to set, so it cannot go with --server.`,
    );
  }
}

export async function runLocally(
  request: RunRequest,
  limits: Limits,
  { unsafeNoSandbox }: RunOptions,
  sink: (event: RunEvent) => void,
): Promise<void> {
  const host = await Host.open({ limits, unsafeNoSandbox, privateFolders: [defaultDataDir()] });
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort());
  const requester = { address: 'local', session: 'cli' };
  await host.run(request, { requester, sink, signal: interrupt.signal });
  await host.close();
}

/** Gives a complaint about the launch its line in the launch file. */
export function placeInLaunch(event: RunEvent, { name, text }: SourceFile): RunEvent {
  if (event.type !== 'diagnostic') return event;
  const { diagnostic } = event;
  const place = diagnostic.field && diagnostic.file === null && locateField(text, diagnostic.field);
  return place ? { ...event, diagnostic: { ...diagnostic, file: name, ...place } } : event;
}
