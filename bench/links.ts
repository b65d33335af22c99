import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fetchLink } from '../core/links/link.ts';
import { startServer, type RunningServer } from '../e2e/testing/server.ts';
import { readExamples } from '../scripts/examples.ts';
import { openDatabase } from '../server/store/database.ts';
import { LinkStore } from '../server/store/links.ts';
import { packLink } from '../server/store/parts.ts';
import { compare, medians, timed, type Comparison, type Contender } from './harness.ts';

const [FEW, MANY] = [100, 100_000];
const READS = 200;
const BATCH = 100;
/** A prime, so that reads wander over the whole store and no round repeats another's. */
const STRIDE = 7919;

const { playground } = readExamples().find(({ file }) => file === 'matmul.cu')!;

/** Each link has a source and a title of its own. Gives their ids. */
async function fill(dataDir: string, count: number): Promise<string[]> {
  const database = openDatabase(dataDir);
  const store = new LinkStore(database);
  const { name, text = '' } = playground.files[0]!;
  const ids: string[] = [];
  while (ids.length < count) {
    const links = await Promise.all(
      Array.from({ length: BATCH }, (_, at) => {
        const title = String(ids.length + at);
        return packLink({ ...playground, title, files: [{ name, text: `${text}// ${title}\n` }] });
      }),
    );
    database.transaction(() => ids.push(...links.map((link) => store.save(link))))();
  }
  store.close();
  return ids;
}

function reading({ url }: RunningServer, ids: string[]): Contender {
  let at = 0;
  const readSome = async (): Promise<void> => {
    for (let read = 0; read < READS; read++) {
      at = (at + STRIDE) % ids.length;
      const { title } = await fetchLink(url, ids[at]!);
      if (title !== String(at)) throw new Error(`link ${at} came back as ${title}`);
    }
  };
  return async () => (await timed(readSome)) / READS;
}

export async function compareLinks(): Promise<Comparison[]> {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
  const servers: RunningServer[] = [];
  try {
    const contenders: Contender[] = [];
    for (const count of [FEW, MANY]) {
      const dataDir = join(folder, String(count));
      const ids = await fill(dataDir, count);
      servers.push(await startServer(['--no-local-devices'], { dataDir }));
      contenders.push(reading(servers.at(-1)!, ids));
    }
    const [fewMs = 0, manyMs = 0] = await medians(contenders);
    return [compare('reading one of 100,000 links', manyMs, 'one of 100', fewMs, 1 / 2)];
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    rmSync(folder, { recursive: true, force: true });
  }
}
