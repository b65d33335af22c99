<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { DIALECT_LABELS } from '../../core/program/naming.ts';
  import type { SourceFile } from '../../core/source/files.ts';
  import { languageOfFile, LANGUAGES } from '../../core/source/language.ts';
  import {
    describeLookalikes,
    findLookalikes,
    PASTED_CHARACTER,
    withPlainCharacters,
  } from '../../core/source/typography.ts';
  import { plural } from '../../core/wording.ts';
  import { withOtherSides } from '../check/codes.ts';
  import { valueAt } from '../debugger/hover.ts';
  import { breakpointMarks, positionMarks } from '../debugger/marks.ts';
  import { IS_EMBED } from '../links/address.ts';
  import Lazy from '../shell/Lazy.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { deleteDataFile } from '../state/data-actions.ts';
  import { TINTS } from '../state/listings.svelte.ts';
  import CodeEditor from './CodeEditor.svelte';
  import './files.css';
  import type { GutterPart, LineNote } from './marks.ts';

  const { notes }: { notes?: readonly LineNote[] } = $props();
  const app = getApp();
  const { workspace, runs, profiling, debugging } = app;
  const { files, activeFile, language, dialect } = $derived(workspace);
  // An OpenCL program's own sources are plain C or C++, in which `local` and `kernel` are names.
  const grammar = $derived(
    dialect === 'opencl' || dialect === 'plain'
      ? (languageOfFile(activeFile.name) ?? 'cpp')
      : language,
  );
  const shownData = $derived(workspace.data.find(({ name }) => name === workspace.activeName));
  const reported = $derived(
    runs.markers.filter(({ code }) => code !== PASTED_CHARACTER).flatMap(withOtherSides),
  );
  const pasted = $derived(findLookalikes(activeFile.text).length);
  const tints = $derived(
    new Map(
      app.listings.lines.flatMap(({ source }) =>
        source?.file === activeFile.name ? [[source.line, `tint-${source.line % TINTS}`]] : [],
      ),
    ),
  );

  const canDebug = $derived(!IS_EMBED && !debugging.obstacle);
  const breakpoints = $derived(breakpointMarks(debugging));
  const position = $derived(positionMarks(debugging));

  function hasErrors({ name }: SourceFile): boolean {
    return runs.markers.some(({ file, severity }) => file === name && severity === 'error');
  }

  function ongutter(line: number, part: GutterPart, isSecondary: boolean): void {
    if (part === 'strip') profiling.followCursor(line);
    else if (part === 'glyph' && isSecondary) debugging.editCondition(line);
    else if (part === 'glyph') debugging.toggleBreakpoint(line);
  }

  function remove({ name, text }: SourceFile): void {
    if (text.trim() === '' || confirm(`Delete ${name} and its text?`)) workspace.removeFile(name);
  }
</script>

<section class="pane" aria-label="Code">
  <div class="bar files">
    <nav aria-label="Files">
      {#each files as file, index (file.name)}
        {const active = $derived(file === activeFile && !shownData)}
        <span class={['tab', { active }]}>
          <button
            class={{ 'has-error': hasErrors(file) }}
            aria-current={active}
            title="Double-click to rename"
            onclick={() => (workspace.activeName = file.name)}
            ondblclick={() => (app.dialog = { kind: 'file', renaming: file.name })}
          >
            {file.name}
          </button>
          {#if index > 0 && !workspace.isKeptElsewhere}
            <button
              class="button small"
              aria-label="Delete {file.name}"
              onclick={() => remove(file)}
            >
              <X size={13} />
            </button>
          {/if}
        </span>
      {/each}
      {#each workspace.data as { name } (name)}
        {const active = $derived(name === shownData?.name)}
        <span class={['tab', { active }]}>
          <button aria-current={active} onclick={() => (workspace.activeName = name)}>
            <Paperclip size={12} />
            {name}
          </button>
          <button
            class="button small"
            aria-label="Delete {name}"
            onclick={() => deleteDataFile(app, name)}
          >
            <X size={13} />
          </button>
        </span>
      {/each}
    </nav>
    {#if !workspace.isKeptElsewhere}<button
        class="button small"
        aria-label="Add a file"
        title="Add a file"
        onclick={() => (app.dialog = { kind: 'file' })}
      >
        <Plus size={15} />
      </button>{/if}
    <span class="spacer"></span>
    <span class="language muted">
      {dialect ? DIALECT_LABELS[dialect] : LANGUAGES[language].label}
    </span>
  </div>
  {#if shownData}
    <Lazy load={() => import('../data/DataFileView.svelte')} props={{ entry: shownData }} />
  {:else if pasted > 0}
    <p class="banner">
      Compilers cannot read {plural(pasted, 'character')} here, such as curly quotes from slides.
      <button
        class="button outlined"
        onclick={() => workspace.setText(activeFile.name, withPlainCharacters(activeFile.text))}
      >
        Fix pasted characters
      </button>
    </p>
  {:else if hasErrors(activeFile)}
    <!-- Nobody asked for it, so with no connection it is not missed. -->
    {#await import('./paste/PasteBanner.svelte').catch(() => undefined) then loaded}
      {#if loaded}<loaded.default />{/if}
    {/await}
  {:else if workspace.lacksKernel && !dialect && !workspace.isKeptElsewhere}
    <Lazy load={() => import('./paste/NoKernel.svelte')} />
  {/if}
  <!-- It stays while a data file is shown, so that its undo history does. -->
  <div style:display={shownData ? 'none' : 'contents'}>
    {#key workspace.generation}
      <CodeEditor
        label="Source code. Press Escape and then Tab to leave the editor."
        {files}
        active={activeFile}
        language={grammar}
        {reported}
        {tints}
        {notes}
        marks={{ heat: profiling.heatMarks, profiled: profiling.lineMarks, breakpoints, position }}
        glyphs={canDebug}
        oncursor={(line) => profiling.followCursor((debugging.cursorLine = line))}
        {ongutter}
        onhover={(at) => valueAt(debugging, at)}
        live={describeLookalikes(activeFile, 'error')}
        onedit={(name, text, replaced) => workspace.setText(name, text, replaced)}
      />
    {/key}
  </div>
</section>
