import type { Logger } from 'pino';
import { costOf, type Load, type WorkerStatus } from '../../core/operator.ts';
import { Member } from './member.ts';
import {
  announcementSchema,
  beatSchema,
  FLEET_PROTOCOL,
  greetingSchema,
  LOST_AFTER_MS,
  readJson,
  type Beat,
} from './messages.ts';
import { nameOf } from './subjects.ts';

const MOST_GONE_LISTED = 50;

type State = WorkerStatus['state'];

interface Entry {
  id: string;
  state: State;
  /** A refused worker has neither. */
  member?: Member;
  latest?: Beat;
  note?: string;
  firstHeardAt: number;
  heardAt: number;
  /** Counted only while the server could have heard it. */
  silentMs: number;
}

interface Observer {
  changed(workerId: string, state: State): void;
  refused(workerId: string, message: string): void;
}

const isPresent = ({ state }: Entry): boolean => state === 'ready' || state === 'draining';

/** The workers that the server has heard of, and whether each is still there. */
export class Roster {
  private readonly entries = new Map<string, Entry>();
  private readonly earlier = { count: 0, cost: 0, unpricedMs: 0 };

  constructor(
    private readonly version: string,
    private readonly observer: Observer,
    private readonly log: Logger,
  ) {}

  get ready(): Member[] {
    return [...this.entries.values()].flatMap(({ state, member }) =>
      state === 'ready' ? [member!] : [],
    );
  }

  announced(id: string, bytes: Uint8Array | undefined): void {
    const known = this.entries.get(id);
    if (!bytes) return known && isPresent(known) ? this.move(known, 'left') : undefined;
    const greeting = readJson(greetingSchema, bytes);
    // No release sent this: NATS stores its own answers under any key that a request names.
    if (!greeting) return;
    const now = performance.now();
    const entry = known ?? { id, state: 'left', firstHeardAt: now, heardAt: now, silentMs: 0 };
    this.entries.set(id, Object.assign(entry, { heardAt: now, silentMs: 0 }));

    const first = entry.member ? undefined : readJson(announcementSchema, bytes);
    const latest = entry.member ? readJson(beatSchema, bytes) : first;
    if (latest?.version !== this.version || latest.protocol !== FLEET_PROTOCOL) {
      entry.note = this.whyRefused(greeting.version);
      this.observer.refused(id, entry.note);
      return this.move(entry, 'refused');
    }
    entry.latest = latest;
    if (first) entry.member = new Member(first.offer, id);
    this.move(entry, latest.isDraining ? 'draining' : 'ready');
  }

  /** A report shows that its worker lives, as well as an announcement does. */
  heardFrom(id: string): void {
    const entry = this.entries.get(id);
    if (entry) entry.silentMs = Math.min(entry.silentMs, 0);
  }

  pass(ms: number): void {
    for (const entry of this.entries.values()) {
      entry.silentMs += ms;
      if (isPresent(entry) && entry.silentMs >= LOST_AFTER_MS) this.move(entry, 'lost');
    }
  }

  /** After an outage, workers need a moment to connect again. */
  forgive(ms: number): void {
    for (const entry of this.entries.values()) entry.silentMs = -ms;
  }

  status(): Pick<NonNullable<Load['fleet']>, 'workers' | 'earlier'> {
    return { workers: [...this.entries.values()].map(statusOf), earlier: { ...this.earlier } };
  }

  private whyRefused(version: string): string {
    const advice = 'Install the same release on both.';
    if (version !== this.version)
      return `This worker is Lanewise ${version}, and the server is ${this.version}. ${advice}`;
    return `This worker speaks another version of the fleet's protocol than the server, Lanewise ${this.version}. ${advice}`;
  }

  private move(entry: Entry, state: State): void {
    if (entry.state === state) return;
    entry.state = state;
    const devices = state === 'ready' ? entry.member?.devices.map(({ id }) => id) : undefined;
    const level = state === 'lost' || state === 'refused' ? 'warn' : 'info';
    this.log[level]({ worker: entry.id, devices, cause: entry.note }, `worker ${state}`);
    this.observer.changed(entry.id, state);

    const gone = [...this.entries.values()].filter((each) => !isPresent(each));
    if (gone.length <= MOST_GONE_LISTED) return;
    const oldest = gone.reduce((first, each) => (each.heardAt < first.heardAt ? each : first));
    const { uptimeMs, hourlyPrice } = statusOf(oldest);
    this.entries.delete(oldest.id);
    this.earlier.count++;
    if (hourlyPrice === undefined) this.earlier.unpricedMs += uptimeMs;
    else this.earlier.cost += costOf(uptimeMs, hourlyPrice);
  }
}

function statusOf(entry: Entry): WorkerStatus {
  const { id, state, note, latest, member, heardAt, firstHeardAt } = entry;
  const until = isPresent(entry) ? performance.now() : heardAt;
  return {
    id,
    name: nameOf(id),
    state,
    note,
    uptimeMs: (latest?.uptimeMs ?? 0) + until - heardAt,
    seenMs: until - firstHeardAt,
    hourlyPrice: latest?.hourlyPrice,
    slots: member?.use() ?? [],
  };
}
