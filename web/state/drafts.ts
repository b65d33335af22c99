import { emptyShelf, shelfSchema } from '../../core/launch/follow.ts';
import { kernelSchema } from '../../core/signature.ts';
import { z } from '../../core/zod.ts';
import { forget, keysStartingWith, recall, remember } from './storage.ts';

/** A data file. Its contents are in the `DataStore`, under `id`. */
const dataEntrySchema = z.object({ name: z.string(), id: z.string(), size: z.number() });
export type DataEntry = z.infer<typeof dataEntrySchema>;

/** Work in progress, kept in the browser. Later releases must go on reading this version. */
export const draftSchema = z.object({
  version: z.literal(1),
  savedAt: z.number(),
  files: z.array(z.object({ name: z.string(), text: z.string() })).min(1),
  /** As typed, so it may not be valid. Empty means that a launch is to be inferred. */
  launch: z.string(),
  flags: z.string(),
  /** How the source has changed since the launch last agreed with it. */
  change: z.enum(['none', 'edited', 'replaced']).catch('edited'),
  kernels: z.array(kernelSchema).optional().catch(undefined),
  shelf: shelfSchema.catch(emptyShelf),
  data: z.array(dataEntrySchema).optional(),
  title: z.string().optional(),
  notes: z.string().optional(),
  /** The id of the link that it was forked from. */
  parent: z.string().optional(),
  /** The launch that was inferred for a link with none. It is not an edit. */
  inferred: z.string().optional(),
  argv: z.array(z.string()).optional(),
  stdin: z.string().optional(),
});
export type Draft = z.infer<typeof draftSchema>;

export interface SavedDraft {
  key: string;
  draft: Draft;
}

export function newDraft(files: Draft['files'], launch: string): Draft {
  return { version: 1, savedAt: 0, files, launch, flags: '', change: 'none', shelf: emptyShelf() };
}

export function newDraftKey(): string {
  return `draft.${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;
}

export function loadDraft(key: string): Draft | undefined {
  try {
    return draftSchema.parse(JSON.parse(recall(key) ?? ''));
  } catch {
    // It stays in storage, in case a later release wrote it.
    return undefined;
  }
}

/** Newest first. */
export function savedDrafts(): SavedDraft[] {
  const saved = keysStartingWith('draft.').flatMap((key) => {
    const draft = loadDraft(key);
    return draft ? [{ key, draft }] : [];
  });
  return saved.sort((a, b) => b.draft.savedAt - a.draft.savedAt);
}

export function allDraftsAsText(): string {
  return keysStartingWith('draft.')
    .map((key) => recall(key))
    .join();
}

export function saveDraft({ key, draft }: SavedDraft): boolean {
  rememberForTab(key);
  return remember(key, JSON.stringify(draft));
}

export function deleteDraft(key: string): void {
  forget(key);
}

export function rememberForTab(key: string): void {
  remember('open', key, 'sessionStorage');
}

/** The key of the draft or example that this tab had open before a reload. */
export function openInTab(): string | undefined {
  return recall('open', 'sessionStorage');
}
