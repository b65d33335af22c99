import type { Example } from '../../core/gallery.ts';
import { LANGUAGES, type Language } from '../../core/source/language.ts';
import { didYouMean } from '../../core/wording.ts';
import { HOME } from '../links/address.ts';
import type { AppState } from './app.svelte.ts';
import { newDraft, openInTab, type SavedDraft } from './drafts.ts';
import { mayLeave } from './leaving.ts';

const KEY_PREFIX = 'example.';
const PARAMETER = 'example';

// Only the example that a first visit opens on is part of the first load.
const FIRST = import.meta.glob<string>('./saxpy.*', {
  base: '../../kernels/examples',
  query: '?raw',
  import: 'default',
  eager: true,
});

// Read now, because the workspace replaces it as it starts.
const keyBeforeReload = openInTab();

export function firstExample(language: Language): SavedDraft {
  const name = `saxpy${LANGUAGES[language].extension}`;
  const draft = newDraft([{ name, text: FIRST[`./${name}`]! }], FIRST['./saxpy.launch.json']!);
  return { key: KEY_PREFIX + name, draft };
}

/** Where they cannot be fetched there are none, and a notice says so. */
export async function loadExamples(app: AppState): Promise<Example[]> {
  try {
    return (await import('../gallery/all-examples.ts')).EXAMPLES;
  } catch {
    app.notice = 'The examples could not be fetched. Check the connection, and reload the page.';
    return [];
  }
}

/** The work that was open stays among the drafts. */
export function openExample(app: AppState, { file, playground }: Example): void {
  if (!mayLeave(app.workspace)) return;
  app.workspace.openPlayground(playground, KEY_PREFIX + file);
  app.pane = 'code';
}

export function isOpen({ workspace }: AppState, { file }: Example): boolean {
  return workspace.key === KEY_PREFIX + file;
}

export function addressOf({ file }: Example): string {
  return `${HOME}?${PARAMETER}=${file}`;
}

/** Opens the example that the address names, or else the one that this tab had before a reload. */
export async function openRequestedExample(app: AppState): Promise<void> {
  const { workspace } = app;
  const startKey = workspace.key;
  const wasExample = keyBeforeReload?.startsWith(KEY_PREFIX) && keyBeforeReload !== startKey;
  const wanted = takeFromAddress() ?? (wasExample && keyBeforeReload?.slice(KEY_PREFIX.length));
  if (!wanted) return;

  const examples = await loadExamples(app);
  const hasMovedOn = workspace.key !== startKey && !workspace.key.startsWith(KEY_PREFIX);
  if (examples.length === 0 || hasMovedOn) return;
  const versions = examples.filter(({ file, name }) => wanted === file || wanted === name);
  const example = versions.find(({ language }) => language === workspace.language) ?? versions[0];
  if (example) return openExample(app, example);

  const files = examples.map(({ file }) => file);
  app.notice = `The gallery has no example called ${wanted.slice(0, 80)}.${didYouMean(wanted, files)}`;
}

/** The name is removed, so that a reload after an edit shows the edit and not the example again. */
function takeFromAddress(): string | null {
  const address = new URL(location.href);
  const wanted = address.searchParams.get(PARAMETER);
  if (wanted === null) return null;
  address.searchParams.delete(PARAMETER);
  history.replaceState(history.state, '', address);
  return wanted;
}
