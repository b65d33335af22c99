import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kvm, type KV } from '@nats-io/kv';
import { Objm } from '@nats-io/obj';
import type { Msg } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { failure } from '../../core/diagnostics.ts';
import { failureEvents } from '../../core/events.ts';
import { decodeFrame } from '../../core/frame.ts';
import { LIMIT_NAMES, type Limits } from '../../core/limits.ts';
import type { RunRequest } from '../../core/playground.ts';
import { runRequestSchema } from '../../core/playground.ts';
import { messageOf } from '../../core/wording.ts';
import { logged } from '../http/service.ts';
import { unlessAborted } from '../jobs/abort.ts';
import type { Offer } from '../jobs/dispatcher.ts';
import type { Host } from '../jobs/host.ts';
import type { Connection } from './connection.ts';
import {
  assignmentSchema,
  BEAT_MS,
  FLEET_PROTOCOL,
  noticeSchema,
  readJson,
  type Announcement,
  type Assignment,
} from './messages.ts';
import { Outbox } from './outbox.ts';
import {
  deliveriesFor,
  jobsFor,
  noticesFor,
  reportsFrom,
  requestBucketOf,
  WORKER_BUCKET,
} from './subjects.ts';

const RETRY_MS = 200;
const FETCH_TRIES = 10;

export interface WorkerOptions {
  connection: Connection;
  host: Pick<Host, 'run' | 'offer' | 'endSession' | 'limits'>;
  name: string;
  version: string;
  log: Logger;
  /** Lower the server's limits. */
  caps?: Partial<Limits>;
  hourlyPrice?: number | undefined;
}

/** Announces a host to the fleet, and runs on it what the server sends. It listens on no port. */
export class Worker {
  readonly id: string;
  /** Gives the reason if the server or NATS turns this worker away. */
  readonly refused: Promise<Error>;
  private readonly runs = new Map<string, { stop: AbortController; ended: Promise<void> }>();
  private isDraining = false;
  private isGone = false;
  private isHeard: boolean | undefined;

  private constructor(
    private readonly options: WorkerOptions,
    private readonly offer: Offer,
    private readonly bucket: KV,
  ) {
    const { connection, name } = options;
    this.id = `${name}.${randomBytes(4).toString('hex')}`;
    this.listen(deliveriesFor(this.id), jobsFor(this.id), (message) => this.accept(message));
    this.refused = new Promise((resolve) => {
      void connection.failed.then(resolve);
      this.listen(noticesFor(this.id), noticesFor(this.id), ({ data }) => {
        const notice = readJson(noticeSchema, data);
        if (notice?.type === 'stop') this.runs.get(notice.attempt)?.stop.abort();
        if (notice?.type === 'end-session') options.host.endSession(notice.session);
        if (notice?.type === 'refused') resolve(new Error(notice.message));
      });
    });
  }

  static async start(options: WorkerOptions): Promise<Worker> {
    const bucket = await new Kvm(options.connection.js).open(WORKER_BUCKET);
    const worker = new Worker(options, await options.host.offer(), bucket);
    void worker.beat();
    return worker;
  }

  /** Takes no more jobs, and resolves when the results of those that it has are delivered. */
  async drain(): Promise<void> {
    this.isDraining = true;
    void this.announce();
    await Promise.all([...this.runs.values()].map(({ ended }) => ended));
  }

  /** The server starts again elsewhere whatever still runs here. */
  async leave(): Promise<void> {
    const { connection } = this.options;
    this.isDraining = this.isGone = true;
    if (connection.isUp) await this.bucket.delete(this.id).catch(() => undefined);
    await connection.close();
    for (const { stop } of this.runs.values()) stop.abort();
  }

  /**
   * Another worker can have NATS push its stored requests, which users wrote, to any subject. They
   * keep the subject that they were published to, and only the server may publish to `origin`.
   */
  private listen(subject: string, origin: string, receive: (message: Msg) => void): void {
    this.options.connection.nats.subscribe(subject, {
      callback: (error, message) => {
        if (!error && message.subject === origin) receive(message);
      },
    });
  }

  private async beat(): Promise<void> {
    const { nats } = this.options.connection;
    while (!this.isGone && !nats.isClosed()) {
      // An answer that a restart of NATS has swallowed must not hold up the next beat.
      const pause = sleep(BEAT_MS);
      const failure = this.announce().then((isHeard) => (isHeard ? pause : sleep(RETRY_MS)));
      await Promise.race([pause, failure]);
    }
  }

  private async announce(): Promise<boolean> {
    const { connection, version, hourlyPrice, log } = this.options;
    if (!connection.isUp || this.isGone) return false;
    const announcement: Announcement = {
      version,
      protocol: FLEET_PROTOCOL,
      isDraining: this.isDraining,
      uptimeMs: performance.now(),
      hourlyPrice,
      offer: this.offer,
    };
    const cause = await this.bucket
      .put(this.id, JSON.stringify(announcement))
      .then(() => undefined, messageOf);
    if (this.isHeard !== !cause && !this.isDraining)
      log.info({ worker: this.id, cause }, cause ? 'waiting for a server' : 'announced');
    return (this.isHeard = !cause);
  }

  private accept(message: Msg): void {
    try {
      // From here on the server answers for the job, and tries another worker if this one goes.
      message.respond('+ACK');
      const { header, payload } = decodeFrame(message.data);
      const assignment = assignmentSchema.parse(header);
      const { attempt } = assignment;
      if (this.isDraining || this.runs.has(attempt)) return;
      const stop = new AbortController();
      const ended = this.run(assignment, payload, stop).finally(() => this.runs.delete(attempt));
      this.runs.set(attempt, { stop, ended });
    } catch {
      this.options.log.warn('a job could not be read');
    }
  }

  private async run(job: Assignment, payload: Uint8Array, stop: AbortController): Promise<void> {
    const { connection, host, log } = this.options;
    const { attempt, session, lasting } = job;
    const outbox = new Outbox(connection, reportsFrom(this.id, job.server), attempt);
    if (!(await outbox.claim())) return;
    const delivered = outbox.deliver().finally(() => stop.abort());
    const sink = logged(log, (event) => outbox.addEvent(event));
    try {
      await host.run(await unlessAborted(this.requestOf(attempt, payload), stop.signal), {
        requester: { address: session, session },
        signal: stop.signal,
        sink,
        lasting,
        limits: this.limitsFor(job.limits),
        onBuild: job.wantsBuilds ? (asked, output) => outbox.addBuild(asked, output) : undefined,
      });
    } catch (error) {
      const ending = stop.signal.aborted
        ? failure('cancelled', 'cancelled', 'The run was stopped.')
        : failure('host-error', 'fleet', `The worker could not get the job: ${messageOf(error)}`);
      for (const event of failureEvents(ending, 0)) void sink(event);
    }
    await delivered;
  }

  private async requestOf(attempt: string, payload: Uint8Array): Promise<RunRequest> {
    const bytes = payload.length > 0 ? payload : await this.fetch(attempt);
    return runRequestSchema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  }

  private async fetch(attempt: string): Promise<Uint8Array> {
    const { connection, name } = this.options;
    const bucket = await new Objm(connection.js).open(requestBucketOf(name), false);
    for (let tries = 1; ; tries++) {
      const over = new AbortController();
      // A download that an outage has cut would wait a minute before it noticed.
      const cut = once(connection, 'back', over).then(() => Promise.reject(new Error('an outage')));
      try {
        const bytes = await Promise.race([
          cut,
          ...(connection.isUp ? [bucket.getBlob(attempt)] : []),
        ]);
        if (bytes) return bytes;
        throw new Error('NATS no longer has its files.');
      } catch (error) {
        if (tries >= FETCH_TRIES) throw error;
        await sleep(RETRY_MS);
      } finally {
        over.abort();
      }
    }
  }

  /** A runner's memory and disk were fixed when this host started it, and messages must name those. */
  private limitsFor(asked: Limits): Limits {
    const { caps = {}, host } = this.options;
    const { hostMemory, scratchBytes } = host.limits;
    const capped = LIMIT_NAMES.map((name) => [name, Math.min(asked[name], caps[name] ?? Infinity)]);
    return { ...(Object.fromEntries(capped) as Limits), hostMemory, scratchBytes };
  }
}
