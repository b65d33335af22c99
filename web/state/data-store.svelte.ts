import { createStore, delMany, get, keys, set, type UseStore } from 'idb-keyval';
import type { PlaygroundFile } from '../../core/playground.ts';
import { allDraftsAsText, newDraftKey, type DataEntry } from './drafts.ts';

export type Contents = Omit<PlaygroundFile, 'name'>;

/** The contents of data files. They are too large for a draft's storage, which holds only their ids. */
export class DataStore {
  /** Null where the browser no longer has them. */
  private known: ReadonlyMap<string, Contents | null> = $state.raw(new Map());
  private database: UseStore | undefined;
  private reading: Promise<unknown> = Promise.resolve();

  /** Undefined until they have been read. */
  contents(id: string): Contents | null | undefined {
    return this.known.get(id);
  }

  /** Gives their id. They are stored when a draft that has it is saved. */
  add(contents: Contents): string {
    const id = newDraftKey().replace('draft', 'data');
    this.known = new Map(this.known).set(id, contents);
    return id;
  }

  /** Brings these into memory, and lets go of all others. */
  use(entries: readonly DataEntry[]): void {
    const ids = entries.map(({ id }) => id);
    this.known = new Map([...this.known].filter(([id]) => ids.includes(id)));
    const read = async (id: string): Promise<void> => {
      const contents = await this.attempt((store) => get<Contents>(id, store));
      this.known = new Map(this.known).set(id, contents ?? null);
    };
    this.reading = Promise.all(ids.filter((id) => !this.known.has(id)).map(read));
  }

  async loaded(): Promise<void> {
    await this.reading;
  }

  /** False where they could not be stored. */
  async save(entries: readonly DataEntry[]): Promise<boolean> {
    if (entries.length === 0) return true;
    const { known } = this;
    const saved = await this.attempt(async (store) => {
      const stored = await keys(store);
      for (const { id } of entries) {
        const contents = known.get(id);
        if (contents && !stored.includes(id)) await set(id, contents, store);
      }
      return true;
    });
    return saved ?? false;
  }

  /** Deletes what no draft mentions. Their text is searched, since a later release may have written some. */
  async sweep(): Promise<void> {
    await this.attempt(async (store) => {
      const stored = await keys<string>(store);
      const drafts = allDraftsAsText();
      await delMany(
        stored.filter((id) => !drafts.includes(id)),
        store,
      );
    });
  }

  /** Undefined where storage is switched off or full. */
  private async attempt<T>(action: (store: UseStore) => Promise<T>): Promise<T | undefined> {
    try {
      return await action((this.database ??= createStore('lanewise', 'data')));
    } catch {
      return undefined;
    }
  }
}
