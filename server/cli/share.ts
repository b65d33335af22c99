import { RunFailure } from '../../core/diagnostics.ts';
import { failureEvents } from '../../core/events.ts';
import { encodeFragment } from '../../core/links/fragment.ts';
import { postLink, type NewLink, type Shared } from '../../core/links/link.ts';
import {
  keepResult,
  MOST_KEPT_VALUES,
  picturedIn,
  type KeptResult,
} from '../../core/links/result.ts';
import type { Playground } from '../../core/playground.ts';
import { RunRecord } from '../../core/result.ts';
import { messageOf } from '../../core/wording.ts';
import { readText } from './gather.ts';
import { Input, type InputOptions } from './input.ts';
import { limitsFrom, UsageError } from './options.ts';
import { serverAt } from './remote.ts';
import { describeOutcome } from './report.ts';
import { runLocally } from './run.ts';
import { inert } from './terminal.ts';

export interface ShareOptions extends InputOptions {
  server: string;
  token?: string;
  title?: string;
  notes?: string;
  result?: boolean;
  check?: boolean;
  device?: string;
  selfContained?: boolean;
  json?: boolean;
  unsafeNoSandbox?: boolean;
}

/** Prints the link's address and nothing else, so that it can be piped. Gives the exit status. */
export async function share(paths: string[], options: ShareOptions): Promise<number> {
  const withResult = options.result || options.check;
  if (options.selfContained && withResult)
    throw new UsageError('a self-contained link holds no result.');
  if (options.device && !withResult)
    throw new UsageError('--device says where --result is made, so it needs that.');
  const { base, token } = serverAt(options.server, options.token);
  const limits = limitsFrom(options);
  const input = new Input();
  let link: NewLink;
  try {
    const playground = await input.read(paths, options, limits);
    const notes = options.notes === undefined ? playground.notes : readText(options.notes, limits);
    link = { ...playground, title: options.title ?? playground.title, notes };
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    for (const event of failureEvents(error, 0)) input.print(event);
    return 1;
  }
  if (withResult) link.result = await runHere(link, options);

  const shared = options.selfContained
    ? { url: `${base.origin}${base.pathname}#${encodeFragment(link)}` }
    : await store(base.origin, link, token);
  console.log(options.json ? JSON.stringify(shared) : inert(shared.url));
  return 0;
}

/** On this host, since a bug report is about the author's own device. */
async function runHere(playground: Playground, options: ShareOptions): Promise<KeptResult> {
  const record = new RunRecord();
  const { device, check } = options;
  const request = { ...playground, device, check, maxValues: MOST_KEPT_VALUES };
  await runLocally(request, limitsFrom(options), options, (event) => record.add(event));
  if (record.outcome === 'cancelled')
    throw new Error('the run was stopped, so nothing was shared.');
  const where = record.device ? ` on ${record.device.name}` : '';
  console.error(`The link carries the outcome ${describeOutcome(record)}${where}.`);
  return keepResult(record, picturedIn(playground.launch));
}

function store(origin: string, link: NewLink, token: string | undefined): Promise<Shared> {
  return postLink(origin, link, token).catch((error: unknown) => {
    const reason = inert(messageOf(error));
    const advice = /access token/.test(reason)
      ? 'Give it with --token.'
      : 'Another server can be named with --server, and --self-contained needs none.';
    throw new Error(`${reason} ${advice}`);
  });
}
