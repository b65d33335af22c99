import { resolve } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { messageOf, plural } from '../../core/wording.ts';
import { formatCode, instructorPath, keyIn } from '../../core/workshop/addresses.ts';
import { Refused, workshopClient } from '../../core/workshop/client.ts';
import type { Workshop } from '../../core/workshop/model.ts';
import type { InputOf } from '../../core/workshop/routes.ts';
import { readCourseFolder } from '../courses/folder.ts';
import { defaultDataDir } from '../paths.ts';
import { openDatabase } from '../store/database.ts';
import { WorkshopStore } from '../store/workshops.ts';
import { newToken } from '../workshops/secrets.ts';
import type { CreateOptions, ListOptions } from './commands/workshop.ts';
import { isShipped } from './course-name.ts';
import { UsageError } from './options.ts';
import { serverAt } from './remote.ts';
import { bold, inert, table } from './terminal.ts';

export interface NamedCourse {
  /** A shipped course's id, or a folder's whole path. */
  name: string;
  course: InputOf<'createWorkshop'>['course'];
}

export function findCourse(given = 'intro'): NamedCourse {
  if (isShipped(given)) return { name: given, course: given };
  return { name: resolve(given), course: { files: readCourseFolder(given) } };
}

export function printInvitation(workshop: Workshop, instructorUrls: string[]): void {
  const { title, code, joinUrl, exercises, seats } = workshop;
  const size = `${plural(exercises.length, 'exercise')}, ${plural(seats, 'seat')}`;
  const qr = renderUnicodeCompact(joinUrl, { border: 2 });
  // White on black whatever the terminal's own colours, so that it is never the negative.
  const inked = process.stdout.isTTY ? qr.replace(/^.+$/gm, '\x1b[97;40m$&\x1b[0m') : qr;
  console.log(
    `\n${bold(inert(title))}: ${size}${workshop.isClosed ? ', closed' : ''}\n\n${inked}\n`,
  );
  const rows = [
    ['Attendees open', inert(joinUrl.replace(/\/[^/]*$/, ''))],
    ['and type the code', bold(inert(formatCode(code)))],
    ...instructorUrls.map((url, at) => [
      at === 0 ? 'Your private board' : 'or from elsewhere',
      inert(url),
    ]),
  ];
  console.log(table(rows));
}

function explained<Answer>(origin: string, asking: Promise<Answer>): Promise<Answer> {
  return asking.catch((error: unknown) => {
    if (error instanceof Refused) {
      const advice = error.code === 'token-needed' ? ' Give it with --token.' : '';
      throw new Error(inert(error.message) + advice, { cause: error });
    }
    const why = messageOf((error instanceof Error && error.cause) || error);
    const advice = /certificate/.test(why)
      ? ' On its own host, use http://localhost.'
      : ' The server must be running; `lanewise workshop start` brings a room back.';
    throw new Error(`cannot reach ${origin}: ${inert(why)}.${advice}`, { cause: error });
  });
}

export async function create(given: string | undefined, options: CreateOptions): Promise<void> {
  const { base, token } = serverAt(options.server, options.token);
  const { title, seats, inTurn } = options;
  const input = { course: findCourse(given).course, title, seats, inTurn };
  const call = workshopClient(base.origin, token);
  const made = await explained(base.origin, call('createWorkshop', input));
  if (options.json) console.log(JSON.stringify(made));
  else printInvitation(made.workshop, [made.instructorUrl]);
}

/** Only hashes of keys are stored, so a link that was lost cannot be shown again. Earlier ones still work. */
export function list({ dataDir = defaultDataDir(), server }: ListOptions): void {
  const { origin } = serverAt(server, undefined).base;
  const store = new WorkshopStore(openDatabase(dataDir, { mustExist: true }), Infinity);
  try {
    const rows = store.ids().map((id) => {
      const { title, code, isClosed } = store.read(id)!;
      const key = newToken({ workshop: id, seat: undefined });
      store.seats.addToken(key, id, undefined);
      const state = `${plural(store.seats.count(id), 'seat')} taken${isClosed ? ', closed' : ''}`;
      return [formatCode(code), inert(title), state, origin + instructorPath(id, key)];
    });
    console.log(rows.length > 0 ? table(rows) : 'There are no workshops here.');
  } finally {
    store.close();
  }
}

export async function results(link: string): Promise<void> {
  const address = URL.canParse(link) ? new URL(link) : undefined;
  const key = address && keyIn(address.hash);
  if (!key) throw new UsageError('give the whole instructor link, with its #key=, in quotes.');
  const call = workshopClient(address.origin, key);
  process.stdout.write(await explained(address.origin, call('exportResults', {})));
}
