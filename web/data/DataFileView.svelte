<script lang="ts">
  import { bytesOf } from '../../core/data/files.ts';
  import { asSource } from '../../core/source/files.ts';
  import { formatBytes } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { bufferNames, buffersFilledFrom, fillFrom, isImageName } from '../state/data-actions.ts';
  import type { DataEntry } from '../state/drafts.ts';
  import { chooseFiles, download } from '../state/import-files.ts';
  import FileStatus from './FileStatus.svelte';

  /** A multiple of 8, so that base64 is cut between whole UTF-16 units. */
  const CHARACTERS_SHOWN = 40_000;
  const LINES_SHOWN = 200;
  const LARGEST_IMAGE_SHOWN = 16 * 1024 ** 2;

  const { entry }: { entry: DataEntry } = $props();
  const app = getApp();
  const { workspace } = app;
  const { name, size } = $derived(entry);
  const file = $derived(workspace.dataFiles?.find((each) => each.name === name));
  const users = $derived(buffersFilledFrom(app, name));
  const excerpt = $derived.by(() => {
    if (!file) return undefined;
    const [text, base64] = [file.text, file.base64].map((all) => all?.slice(0, CHARACTERS_SHOWN));
    const start = asSource({ name, text, base64 }).text;
    if (start.includes('\0')) return undefined;
    const lines = start.replace(/\n$/, '').split('\n');
    const isCut =
      lines.length > LINES_SHOWN || (file.text ?? file.base64!).length > CHARACTERS_SHOWN;
    return { lines: lines.slice(0, LINES_SHOWN), isCut };
  });
</script>

<div class="data">
  <div class="line">
    <strong class="mono">{name}</strong>
    <span class="muted">{formatBytes(size)}</span>
    <span class="spacer"></span>
    {#if file}
      <button class="button outlined" onclick={() => download(name, [bytesOf(file)])}>
        Download
      </button>
    {/if}
  </div>
  {#if workspace.dataFiles && !file}
    <p class="line">
      This browser no longer has the file's contents.
      <button class="button outlined" onclick={() => chooseFiles(app)}>Add it again</button>
    </p>
  {:else if bufferNames(app).length > 0}
    <div class="line" role="group" aria-label="Buffers that {name} fills">
      {users.length > 0 ? 'It fills' : 'Which buffer should it fill?'}
      {#each bufferNames(app) as buffer (buffer)}
        <button
          class="button outlined mono"
          aria-pressed={users.includes(buffer)}
          onclick={() => fillFrom(app, buffer, users.includes(buffer) ? undefined : name)}
        >
          {buffer}
        </button>
      {/each}
    </div>
    {#each users as buffer (buffer)}<FileStatus {buffer} />{/each}
  {:else}
    <p class="muted">Once the launch has a buffer, this file can fill it.</p>
  {/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="contents" tabindex="0" role="group" aria-label="Contents of {name}">
    {#if file?.base64 && isImageName(name) && size <= LARGEST_IMAGE_SHOWN}
      <img src="data:image/png;base64,{file.base64}" alt={name} />
    {:else if excerpt}
      <ol class="mono">
        {#each excerpt.lines as line, index (index)}<li>{line}</li>{/each}
      </ol>
      {#if excerpt.isCut}<p class="muted">Only the start is shown.</p>{/if}
    {/if}
  </div>
</div>

<style>
  .data {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 0.6rem;
    min-height: 0;
    padding: 0.75rem 1rem 0;
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem 0.6rem;
    align-items: center;
    overflow-wrap: anywhere;
  }

  .button[aria-pressed='true'] {
    border-color: var(--accent);
    font-weight: 600;
  }

  .contents {
    flex: 1;
    min-height: 0;
    padding-top: 0.5rem;
    border-top: 1px solid var(--line);
    overflow: auto;
  }

  img {
    max-width: 100%;
    max-height: 95%;
  }

  ol {
    margin: 0;
    padding-left: 5ch;
    white-space: pre;
  }

  li::marker {
    color: var(--muted);
    content: counter(list-item) '  ';
  }
</style>
