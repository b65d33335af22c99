import { existsSync, statSync } from 'node:fs';
import { idInPath, readId } from '../../core/links/link.ts';
import { formatBytes } from '../../core/wording.ts';
import { defaultDataDir } from '../paths.ts';
import { backUp, DATABASE_FILE, openDatabase } from '../store/database.ts';
import { LinkStore } from '../store/links.ts';
import { UsageError } from './options.ts';

/** The operator's commands. They work on the data folder, whether or not a server is using it. */

interface StoreOptions {
  dataDir?: string;
}

export function backup(path: string, { dataDir = defaultDataDir() }: StoreOptions): void {
  if (existsSync(path)) throw new UsageError(`${path} exists already. Name a new file.`);
  backUp(dataDir, path);
  console.log(`Wrote ${formatBytes(statSync(path).size)} to ${path}.`);
  console.log(`To restore it, copy it into an empty data folder as ${DATABASE_FILE}.`);
}

export function remove(links: string[], { dataDir = defaultDataDir() }: StoreOptions): void {
  const store = new LinkStore(openDatabase(dataDir, { mustExist: true }));
  try {
    const written = links.map(
      (link) => (URL.canParse(link) && idInPath(new URL(link).pathname)) || link,
    );
    // All are looked up first, so that a mistyped one removes none.
    const rows = [...new Set(written.map(readId))].map((id) => store.find(id));
    for (const { id, title } of rows) {
      store.remove(id);
      console.log(`Removed ${id}, ${JSON.stringify(title)}.`);
    }
  } finally {
    store.close();
  }
}
