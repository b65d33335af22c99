import { filesNamedIn, sizeOfFile, splitFiles } from '../../core/data/files.ts';
import { failure, RunFailure } from '../../core/diagnostics.ts';
import { followEdit } from '../../core/launch/follow.ts';
import { neededFor } from '../../core/launch/names.ts';
import { parseLaunch, type Launch } from '../../core/launch/schema.ts';
import { formatLaunch, parseLaunchText } from '../../core/launch/text.ts';
import {
  clashingName,
  fileNameProblem,
  type Playground,
  type PlaygroundFile,
} from '../../core/playground.ts';
import { fittingExtension, isHostSource } from '../../core/program/naming.ts';
import {
  dialectOf,
  isProgram,
  languageOfDialect,
  type Dialect,
} from '../../core/program/outline.ts';
import { joinWords, splitWords } from '../../core/program/words.ts';
import type { Kernel } from '../../core/signature.ts';
import { asSource, type SourceFile } from '../../core/source/files.ts';
import { extensionOf, languageOfFile, type Language } from '../../core/source/language.ts';
import { DataStore } from './data-store.svelte.ts';
import {
  loadDraft,
  newDraft,
  newDraftKey,
  openInTab,
  rememberForTab,
  savedDrafts,
  saveDraft,
  type DataEntry,
  type Draft,
  type SavedDraft,
} from './drafts.ts';
import { firstExample } from './examples.ts';
import { kernelNameIn } from './kernel-name.ts';

export const LAUNCH_FILE = 'launch.json';
/** Starts the key of a playground that whoever opened it keeps, such as an exercise. It never becomes a draft. */
export const KEPT_ELSEWHERE = 'kept.';
const SAVE_AFTER_MS = 300;
const NO_DATA: DataEntry[] = [];
const NO_WORDS: string[] = [];

function startingPoint(): SavedDraft | undefined {
  const key = openInTab() ?? '';
  const draft = loadDraft(key);
  return draft ? { key, draft } : savedDrafts()[0];
}

/** The playground being edited. Each change replaces the draft, which is then saved. */
export class Workspace {
  private readonly start = startingPoint();
  private readonly store = new DataStore();
  private draft: Draft = $state.raw(firstExample('cuda').draft);
  key = $state('');
  activeName = $state('');
  /** Counts the playgrounds opened, so that views can start afresh. */
  generation = $state(0);
  saveFailed = $state(false);
  /** The last source that compiled had no kernel, or only templates. */
  lacksKernel = $state(false);
  private storedAt = 0;
  private saveTimer: ReturnType<typeof setTimeout> | undefined;

  /** The sources alone. */
  readonly files: SourceFile[] = $derived(this.draft.files);
  readonly data: DataEntry[] = $derived(this.draft.data ?? NO_DATA);
  /** The data files with their contents, less any that the browser has lost. Undefined while they load. */
  readonly dataFiles: PlaygroundFile[] | undefined = $derived.by(() => {
    if (this.data.some(({ id }) => this.store.contents(id) === undefined)) return undefined;
    return this.data.flatMap(({ name, id }) => {
      const contents = this.store.contents(id);
      return contents ? [{ name, ...contents }] : [];
    });
  });
  readonly lostData = $derived(
    this.data.filter(({ name }) => this.dataFiles?.every((file) => file.name !== name)),
  );
  readonly title = $derived(this.draft.title ?? '');
  /** Markdown. */
  readonly notes = $derived(this.draft.notes ?? '');
  /** The id of the link that this came from. */
  readonly parent = $derived(this.draft.parent);
  readonly inferred = $derived(this.draft.inferred);
  readonly launchText = $derived(this.draft.launch);
  readonly flags = $derived(this.draft.flags);
  readonly argv = $derived(this.draft.argv ?? NO_WORDS);
  readonly stdin = $derived(this.draft.stdin ?? '');
  readonly kernels: Kernel[] | undefined = $derived(this.draft.kernels);
  readonly activeFile = $derived(
    this.files.find(({ name }) => name === this.activeName) ?? this.files[0]!,
  );
  /** Undefined unless the sources are a whole program. */
  readonly dialect: Dialect | undefined = $derived(
    isProgram(this) || isHostSource(this.files[0]!.name) ? dialectOf(this.files) : undefined,
  );
  readonly language: Language = $derived(
    this.dialect
      ? languageOfDialect(this.dialect)
      : (languageOfFile(this.files[0]!.name) ?? 'cuda'),
  );
  /** Undefined while there is none, and for a program; a `RunFailure` while it is not valid. */
  readonly launch: Launch | RunFailure | undefined = $derived(
    this.dialect ? undefined : readLaunch(this.launchText),
  );
  /** The launch has yet to be checked against the source's signatures. */
  readonly needsFollowing = $derived(
    !this.dialect && (this.draft.change !== 'none' || this.launch === undefined),
  );
  readonly wasPastedOver = $derived(this.draft.change === 'replaced');

  constructor() {
    this.open(this.start ?? firstExample('cuda'));
    void this.store.sweep();
    addEventListener('pagehide', () => this.save());
    document.addEventListener('visibilitychange', () => this.save());
  }

  /** Nothing has been chosen or typed yet. */
  get isFirstVisit(): boolean {
    return !this.start && this.generation === 1 && this.key.startsWith('example.');
  }

  get isKeptElsewhere(): boolean {
    return this.key.startsWith(KEPT_ELSEWHERE);
  }

  /** After a draft is opened, its data files take a moment to come from storage. */
  dataLoaded(): Promise<void> {
    return this.store.loaded();
  }

  /** All of it. Throws a `RunFailure` where the launch is not JSON, or before `dataLoaded`. */
  playground(): Playground {
    const { files, dataFiles, title, notes, dialect } = this;
    const { argv, stdin, change } = this.draft;
    // The launch of a kernel that a program was pasted over stays in the draft, for an undo.
    const text = dialect && change !== 'none' ? '' : this.launchText;
    if (!dataFiles) throw failure('host-error', 'loading', 'The data files are still loading.');
    const launch = text.trim() ? parseLaunchText({ name: LAUNCH_FILE, text }) : undefined;
    return {
      files: [...files, ...dataFiles],
      launch,
      flags: dialect ? splitWords(this.flags).words : this.flags.split(/\s+/).filter(Boolean),
      ...(argv?.length && { argv }),
      ...(stdin && { stdin }),
      ...(title && { title }),
      ...(notes && { notes }),
    };
  }

  /** Only what a run reads. To compile, that is the files that a define measures. */
  playgroundFor(purpose: 'run' | 'compile'): Playground {
    const { files, launch, flags, argv, stdin } = this.playground();
    if (this.dialect)
      return purpose === 'run'
        ? { files, flags, argv, stdin }
        : { files: splitFiles({ files }).sources, flags };
    const valid = this.launch instanceof RunFailure ? undefined : this.launch;
    const measured = valid ? neededFor(Object.values(valid.defines ?? {}), valid) : new Set();
    const needed = [...filesNamedIn(launch)]
      .filter(([buffer]) => purpose === 'run' || measured.has(buffer))
      .map(([, file]) => file);
    const { sources } = splitFiles({ files, launch });
    const isNeeded = (file: PlaygroundFile, index: number): boolean =>
      index < this.files.length || sources.includes(file) || needed.includes(file.name);
    return { files: files.filter(isNeeded), launch, flags };
  }

  open({ key, draft }: SavedDraft): void {
    this.save();
    this.draft = draft;
    this.lacksKernel = false;
    this.store.use(draft.data ?? []);
    this.key = key;
    this.storedAt = draft.savedAt;
    this.activeName = draft.files[0]!.name;
    this.generation++;
    if (!this.isKeptElsewhere) rememberForTab(key);
  }

  /** Unless `key` starts with `draft.`, nothing is stored until the first edit, which makes a new draft. */
  openPlayground(playground: Playground, key: string, parent?: string): void {
    const { launch, flags = [], argv, stdin, title, notes } = playground;
    const { sources, data } = splitFiles(playground);
    const draft: Draft = {
      ...newDraft(sources.map(asSource), launch == null ? '' : formatLaunch(launch)),
      data: data.filter((file) => !sources.includes(file)).map((file) => this.entryFor(file)),
      flags: isProgram(playground) ? joinWords(flags) : flags.join(' '),
      ...{ argv, stdin, title, notes, parent },
    };
    this.open({ key, draft });
    if (key.startsWith('draft.')) this.update({});
  }

  openNew(files: SourceFile[], launch = ''): void {
    const draft = newDraft(files, launch);
    this.open({ key: newDraftKey(), draft });
    this.update({});
  }

  /** `replaced` means that a paste took the place of nearly all the text. */
  setText(name: string, text: string, replaced = false): void {
    const files = this.files.map((file) => (file.name === name ? { name, text } : file));
    if (this.isKeptElsewhere) return this.setFiles(files);
    const isMain = name === this.files[0]!.name;
    const change = replaced && isMain ? 'replaced' : this.afterEdit;
    const isExample = this.key.startsWith('example.');
    const wasOwnProgram = this.dialect !== undefined && !isExample;
    const givenNames = [
      'main',
      kernelNameIn(this.files[0]!.text),
      this.kernels?.[0]?.name.split('<')[0],
    ];
    const hasGivenName = isExample || givenNames.includes(name.replace(/\.[^./]*$/, ''));
    this.update({ files, change });
    const extension = isMain ? fittingExtension(this.files, replaced) : undefined;
    if (extension && extension !== extensionOf(name)) {
      // Macros are the only flags that two languages share.
      const macros = extension === '.wgsl' ? [] : (this.flags.match(/(?<!\S)-D\S+/g) ?? []);
      this.setFlags(macros.join(' '));
      this.renameFile(name, name.replace(/\.[^./]*$/, '') + extension);
    }
    if (!isMain || !replaced) return;
    // The name of the kernel or example that it replaced would say nothing true of it.
    const stem = this.dialect ? !wasOwnProgram && 'main' : hasGivenName && kernelNameIn(text);
    if (stem) this.renameFile(this.files[0]!.name, stem + extensionOf(this.files[0]!.name));
  }

  /** The launch and the files' names do not follow this change. */
  setFiles(files: SourceFile[]): void {
    this.update({ files });
  }

  /** Why a file cannot have this name, if it cannot. */
  nameProblem(name: string, renaming?: string): string | undefined {
    const others = [...this.files, ...this.data]
      .map((file) => file.name)
      .filter((other) => other !== renaming);
    if (renaming === this.files[0]!.name && !languageOfFile(name) && !isHostSource(name)) {
      return 'the main file must end in .cu, .ptx, .cl or .wgsl, or for a program in .c, .cpp or .hip';
    }
    const clashes = clashingName([...others, name]) !== undefined || name === LAUNCH_FILE;
    return fileNameProblem(name) ?? (clashes ? `${name} clashes with another file` : undefined);
  }

  addFile(file: SourceFile): void {
    this.update({ files: [...this.files, file], change: this.afterEdit });
    this.activeName = file.name;
  }

  renameFile(from: string, to: string): void {
    if (this.nameProblem(to, from)) return;
    this.update({
      files: this.files.map((file) => (file.name === from ? { ...file, name: to } : file)),
    });
    if (this.activeName === from) this.activeName = to;
  }

  removeFile(name: string): void {
    this.update({ files: this.files.filter((file) => file.name !== name), change: this.afterEdit });
  }

  /** Each takes the place of a data file of its name. */
  addData(files: readonly PlaygroundFile[]): void {
    if (files.length === 0) return;
    const entries = [...this.data, ...files.map((file) => this.entryFor(file))];
    this.setData([...new Map(entries.map((entry) => [entry.name, entry])).values()]);
  }

  removeData(name: string): void {
    this.setData(this.data.filter((entry) => entry.name !== name));
  }

  setTitle(title: string): void {
    this.update({ title });
  }

  setNotes(notes: string): void {
    this.update({ notes });
  }

  setParent(parent: string | undefined): void {
    this.update({ parent });
  }

  setFlags(flags: string): void {
    this.update({ flags });
  }

  setInput(input: Pick<Draft, 'argv' | 'stdin'>): void {
    this.update(input);
  }

  /** Whoever writes the JSON means it for the source as it is now, so it is left as written. */
  setLaunchText(launch: string): void {
    this.update({ launch, change: 'none' });
  }

  setLaunch(launch: Launch): void {
    this.update({ launch: formatLaunch(launch) });
  }

  /** Supplies what a step needs after it was given another kernel. */
  followAgain(): void {
    if (this.needsFollowing) return;
    this.update({ change: 'edited' });
    if (this.kernels) this.adoptKernels(this.kernels, this.files);
  }

  /** The present launch is left behind in a draft of its own. */
  inferAfresh(): void {
    const { files, flags, data, title, notes, parent } = this.draft;
    const draft = { ...newDraft(files, ''), flags, data, title, notes, parent };
    this.open({ key: newDraftKey(), draft });
    this.update({});
  }

  /** The next compile infers a launch for a template's instance. The present one is shelved. */
  launchAfresh(kernel: string): void {
    const { launch } = this;
    const { shelf } = this.draft;
    const left = launch && !(launch instanceof RunFailure) ? [launch] : [];
    this.setLaunch({ steps: [{ kernel, groups: [1], threads: [1] }] });
    this.update({
      change: 'replaced',
      shelf: { ...shelf, launches: [...shelf.launches, ...left] },
    });
  }

  /** Takes the signatures that the compiler found in `files`, and fits the launch to them. */
  adoptKernels(after: Kernel[], files: readonly SourceFile[]): void {
    const { launch, draft } = this;
    if (files !== this.files) return;
    this.lacksKernel = after.length === 0;
    if (launch instanceof RunFailure || this.lacksKernel) return;
    if (!this.needsFollowing) return void (this.draft = { ...draft, kernels: after });
    const edit = { before: draft.kernels, after, files, replaced: draft.change === 'replaced' };
    const followed = followEdit(launch, draft.shelf, edit);
    const text = formatLaunch(followed.launch);
    const isSame = launch && text === formatLaunch(launch);
    const fitted = { kernels: after, shelf: followed.shelf, change: 'none' as const };
    if (!launch && this.key.startsWith('link.'))
      this.draft = { ...draft, ...fitted, launch: text, inferred: text };
    else this.update({ ...fitted, ...(!isSame && { launch: text }) });
  }

  save(): void {
    if (this.saveTimer === undefined) return;
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    // Another tab has saved over this draft, so this one goes its own way and neither is lost.
    if ((loadDraft(this.key)?.savedAt ?? this.storedAt) !== this.storedAt) this.key = newDraftKey();
    const draft = { ...this.draft, savedAt: Date.now() };
    this.saveFailed = !saveDraft({ key: this.key, draft });
    if (this.saveFailed) return;
    this.storedAt = draft.savedAt;
    void this.store.save(this.data).then((saved) => (this.saveFailed ||= !saved));
  }

  /** Saved at once, since a page that is closing has no time to store a file. */
  private setData(data: DataEntry[]): void {
    this.update({ data });
    this.store.use(data);
    this.save();
  }

  private entryFor({ name, ...contents }: PlaygroundFile): DataEntry {
    return { name, id: this.store.add(contents), size: sizeOfFile(contents) };
  }

  private get afterEdit(): Draft['change'] {
    if (this.isKeptElsewhere) return 'none';
    return this.wasPastedOver ? 'replaced' : 'edited';
  }

  private update(change: Partial<Draft>): void {
    this.draft = { ...this.draft, ...change };
    if (this.isKeptElsewhere) return;
    const isFirst = !this.key.startsWith('draft.');
    if (isFirst) this.key = newDraftKey();
    this.saveTimer ??= setTimeout(() => this.save(), SAVE_AFTER_MS);
    if (isFirst && this.data.length > 0) this.save();
  }
}

function readLaunch(text: string): Launch | RunFailure | undefined {
  try {
    return text.trim() ? parseLaunch(parseLaunchText({ name: LAUNCH_FILE, text })) : undefined;
  } catch (error) {
    if (error instanceof RunFailure) return error;
    throw error;
  }
}
