import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { fetchLink, postLink } from '../core/links/link.ts';
import { Refused, workshopClient } from '../core/workshop/client.ts';
import { openDatabase } from '../server/store/database.ts';
import { Scratch } from './testing/files.ts';
import { noise } from './testing/links.ts';
import { startServer } from './testing/server.ts';
import { thorough } from './testing/thorough.ts';
import { Person, SMALL_COURSE, SOURCES } from './testing/workshop.ts';

const KILLS = process.env.LANEWISE_THOROUGH ? 100 : 3;
const KILLS_WHILE_GRADING = 30;
const VERDICT = { passed: true, selfReported: true, cases: 1 };

/** It takes several of the database's pages. */
const filler = (seed) => noise(seed, 15_000).toString('base64');

/** Each writer hands `keep` a check of every write that is acknowledged, until the server goes. */
async function share(url, name, keep) {
  for (let count = 0; ; count++) {
    const files = [{ name: 'a.wgsl', text: `// ${filler(`${name}.${count}`)}` }];
    const { id } = await postLink(url, { files }, undefined);
    keep('link', async (now) => expect((await fetchLink(now.url, id)).files).toEqual(files));
  }
}

async function attend(url, name, keep, code) {
  for (;;) {
    const { call, token } = await Person.join(url, code, name);
    const handIn = async (route, work) => {
      const { id, verdict } = await call(route, work);
      keep('submission', async (now) => {
        const stored = await workshopClient(now.url, token)('readSubmission', { id });
        expect(stored).toMatchObject(verdict ? { id, verdict } : { id });
        expect(now.sourceOf.get(id)).toBe(work.source);
      });
    };
    for (const exercise of ['sevens', 'again']) {
      const source = `${SOURCES.right}// ${filler(token + exercise)}`;
      await handIn('submit', { exercise, language: 'cuda', source });
      // A seat keeps its last ten at each place.
      for (let count = 0; count < 10; count++)
        await handIn('report', { exercise, language: 'wgsl', source, verdict: VERDICT });
    }
  }
}

/** Hands in right and wrong code by turns, and waits to be told each verdict. */
async function submit(url, name, keep, code) {
  for (;;) {
    const person = await (await Person.join(url, code, name)).listen();
    const gone = once(person.socket, 'close').then(() => Promise.reject(new Error('terminated')));
    gone.catch(() => undefined);
    const read = (now, id) => workshopClient(now.url, person.token)('readSubmission', { id });
    for (let count = 0; count < 10; count++) {
      const passed = count % 2 === 0;
      const source = `${passed ? SOURCES.right : SOURCES.wrong}// ${filler(person.token + count)}`;
      const { id } = await person.call('submit', { exercise: 'sevens', language: 'cuda', source });
      keep('submission', async (now) => {
        expect(now.sourceOf.get(id)).toBe(source);
        await expect.poll(() => read(now, id)).toMatchObject({ verdict: { passed } });
      });
      const told = person.until(
        ({ desk }) => desk.submissions.find((each) => each.id === id)?.verdict,
      );
      const verdict = await Promise.race([told, gone]);
      keep('verdict', async (now) => {
        expect(now.judged.has(id)).toBe(true);
        expect((await read(now, id)).verdict).toEqual(verdict);
      });
    }
  }
}

function untilGone(writing) {
  return writing.catch((error) => {
    if (
      error instanceof Refused ||
      !/fetch failed|terminated|No Lanewise|ECONN|hang up/.test(error.message)
    )
      throw error;
  });
}

const JUDGED = 'SELECT id FROM submissions WHERE verdict NOT NULL';
/** A verdict and the attempt that it counts as are one write. */
const TORN_VERDICTS = `
  SELECT count(*) FROM (SELECT seat, exercise, count(*) AS n FROM submissions WHERE verdict NOT NULL GROUP BY 1, 2)
  LEFT JOIN progress USING (seat, exercise) WHERE state ->> 'attempts' IS NOT n`;

async function requireKept({ url, dataDir }, checks) {
  // Only now that the server is up, so that it has had to recover the database itself.
  const database = openDatabase(dataDir, { mustExist: true });
  try {
    // Before a verdict that was lost could be given again.
    const judged = new Set(database.prepare(JUDGED).pluck().all());
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(database.pragma('foreign_key_check')).toEqual([]);
    const sourceOf = database.prepare('SELECT source FROM submissions WHERE id = ?').pluck();
    for (const check of checks) await check({ url, sourceOf, judged });
    expect(database.prepare(TORN_VERDICTS).pluck().get()).toBe(0);
  } finally {
    database.close();
  }
}

/** Kills a server again and again under its writers. Gives how many of each kind were acknowledged. */
async function killOften({ kills, flags, writers, kinds, longestDelayMs }) {
  const folder = new Scratch();
  const start = () => startServer(flags, { dataDir: folder.path, keepsLog: true });
  let server = await start();
  onTestFinished(() => server.stop().then(() => folder.remove()));
  const all = [];
  const totals = Object.fromEntries(kinds.map((kind) => [kind, 0]));

  for (const [life, delayMs] of fc.sample(fc.noBias(fc.nat(longestDelayMs)), kills).entries()) {
    const { url } = server;
    const course = { files: SMALL_COURSE };
    const { workshop } = await workshopClient(url)('createWorkshop', { course });
    const [checks, seen] = [[], new Set()];
    const acknowledged = new EventEmitter();
    const keep = (kind, check) => {
      checks.push(check);
      seen.add(kind);
      totals[kind]++;
      acknowledged.emit(kind);
    };
    const writing = writers.map((write, at) =>
      untilGone(write(url, `${life}.${at}`, keep, workshop.code)),
    );
    const killing = async () => {
      await expect.poll(() => seen.size, { interval: 1 }).toBe(kinds.length);
      await sleep(delayMs);
      // Just after an acknowledgement is when a write that was put off would be lost.
      const awaited = kinds[life % (kinds.length + 1)];
      if (awaited) await once(acknowledged, awaited);
      await server.stop('SIGKILL');
    };
    await Promise.all([...writing, killing()]);
    server = await start();
    await requireKept(server, checks);
    all.push(...checks);
  }
  await requireKept(server, all);
  return totals;
}

test(
  `all that was acknowledged survives kill -9 at ${KILLS} random moments`,
  { timeout: 120_000 + KILLS * 15_000 },
  async ({ annotate }) => {
    const totals = await killOften({
      kills: KILLS,
      flags: ['--no-local-devices'],
      writers: [share, share, attend, attend],
      kinds: ['link', 'submission'],
      longestDelayMs: 150,
    });
    await annotate(`${totals.link} links and ${totals.submission} submissions were acknowledged`);
  },
);

thorough(
  `what the server grades survives ${KILLS_WHILE_GRADING} more, and each gets its verdict once`,
  { timeout: 120_000 + KILLS_WHILE_GRADING * 30_000 },
  async ({ annotate }) => {
    const totals = await killOften({
      kills: KILLS_WHILE_GRADING,
      flags: [],
      writers: [submit, submit],
      kinds: ['submission', 'verdict'],
      longestDelayMs: 500,
    });
    await annotate(
      `${totals.submission} submissions and ${totals.verdict} verdicts were acknowledged`,
    );
  },
);
