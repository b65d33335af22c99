import { untrack } from 'svelte';
import { filesNamedIn } from '../../core/data/files.ts';
import { diagnostic, launchError, RunFailure } from '../../core/diagnostics.ts';
import { neededFor } from '../../core/launch/names.ts';
import type { Launch } from '../../core/launch/schema.ts';
import type { FileShape, FileShapes } from '../../core/launch/scope.ts';
import { structsTaking } from '../../core/launch/structs.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { own } from '../../core/validation.ts';
import type { Preview, PreviewRequest } from '../data/preview-worker.ts';
import type { Workspace } from './workspace.svelte.ts';

const AFTER_TYPING_MS = 150;
/** What cannot change how a file is read. */
const BESIDE_THE_POINT = ['expect', 'rtol', 'atol', 'view'];

/** What each buffer's file holds, or what is wrong with it, ahead of any run. */
export class Previews implements FileShapes {
  private latest: { subject: string; previews: Map<string, Preview> } | undefined = $state.raw();
  /** Changes only when the files have to be read again. Empty where there is nothing to read. */
  private readonly subject = $derived.by(() => this.describe());

  constructor(private readonly workspace: Workspace) {
    $effect(() => {
      const { subject } = this;
      if (!subject || untrack(() => this.latest?.subject) === subject) return;
      let worker: Worker | undefined;
      const timer = setTimeout(() => (worker = this.read(subject)), AFTER_TYPING_MS);
      return () => {
        clearTimeout(timer);
        worker?.terminate();
      };
    });
  }

  get isReading(): boolean {
    return this.subject !== this.latest?.subject;
  }

  /** While `isReading`, it is the one before. */
  of(buffer: string): Preview | undefined {
    return this.latest?.previews.get(buffer);
  }

  shapeOf(buffer: string): FileShape {
    const preview = this.of(buffer);
    if (preview?.supplied) return preview.supplied;
    if (preview) throw new RunFailure('launch-error', preview.diagnostics);
    throw launchError(`buffers.${buffer}.file`, 'the file is still being read.');
  }

  /** A table may be typed into the editor like a source. */
  private typedFiles(): SourceFile[] {
    const named = [...filesNamedIn(this.workspace.launch).values()];
    return this.workspace.files.filter(({ name }) => named.includes(name));
  }

  private describe(): string {
    const { launch, data, dataFiles, kernels = [] } = this.workspace;
    if (!launch || launch instanceof RunFailure || !dataFiles) return '';
    const { buffers = {}, constants, defines } = forReading(launch);
    const filled = Object.entries(buffers).filter(([, { file }]) => file);
    if (filled.length === 0) return '';
    const sizes = [
      ...neededFor(
        filled.map(([, { shape }]) => shape),
        launch,
      ),
    ].map((name) => own(constants, name) ?? own(defines, name) ?? own(buffers, name));
    const structs = structsTaking(launch, kernels);
    return JSON.stringify([
      filled,
      sizes,
      data,
      this.typedFiles(),
      filled.map(([name]) => structs.get(name)),
    ]);
  }

  private read(subject: string): Worker {
    const { dataFiles = [], kernels } = this.workspace;
    const launch = forReading(this.workspace.launch as Launch);
    const worker = new Worker(new URL('../data/preview-worker.ts', import.meta.url), {
      type: 'module',
    });
    const finish = (previews: Map<string, Preview>): void => {
      worker.terminate();
      this.latest = { subject, previews };
    };
    worker.onmessage = ({ data }: MessageEvent<Map<string, Preview>>) => finish(data);
    worker.onerror = () => {
      const message = 'The page could not read the file. It may be short of memory.';
      const failed = { diagnostics: [diagnostic('error', 'data-file', message)] };
      finish(new Map(Object.keys(launch.buffers ?? {}).map((name) => [name, failed])));
    };
    const files = [...dataFiles, ...this.typedFiles()];
    worker.postMessage({ launch, files, kernels } satisfies PreviewRequest);
    return worker;
  }
}

/** Without the expressions for each element, which may be slow or half typed. */
function forReading(launch: Launch): Launch {
  const plain = <Spec extends { fill?: unknown }>(spec: Spec): Spec => {
    const kept = Object.entries(spec).filter(([key]) => !BESIDE_THE_POINT.includes(key));
    return { ...Object.fromEntries(kept), ...(spec.fill !== undefined && { fill: 0 }) } as Spec;
  };
  const each = <Spec>(table: Record<string, Spec>, change: (spec: Spec) => Spec): typeof table =>
    Object.fromEntries(Object.entries(table).map(([name, spec]) => [name, change(spec)]));
  const buffers = each(launch.buffers ?? {}, (spec) =>
    spec.file ? { ...plain(spec), ...(spec.fields && { fields: each(spec.fields, plain) }) } : spec,
  );
  return { ...launch, buffers };
}
