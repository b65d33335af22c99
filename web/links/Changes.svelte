<script lang="ts">
  import { structuredPatch } from 'diff';
  import { changesBetween, type Change } from '../../core/links/changes.ts';
  import { getApp } from '../state/app.svelte.ts';

  const MOST_MS = 1000;
  const MOST_LINES = 3000;

  const { links } = getApp();
  const id = links.parent;
  const parent = $derived(links.lookUp(id));
  if (id) links.load(id).catch(() => undefined);

  /** Undefined where the two are too far apart to compare quickly. */
  function linesOf({ before = '', after = '' }: Change): string[] | undefined {
    const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: MOST_MS });
    const lines = patch?.hunks.flatMap((hunk) => [`@ line ${hunk.newStart}`, ...hunk.lines]);
    return lines && lines.length <= MOST_LINES
      ? lines.filter((line) => !line.startsWith('\\'))
      : undefined;
  }

  function verb({ before, after }: Change): string {
    return before === undefined ? 'Added' : after === undefined ? 'Removed' : 'Changed';
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling region must be reachable by keyboard) -->
<div class="changes" tabindex="0">
  {#if typeof parent === 'string'}
    <p role="alert">The parent cannot be compared. {parent}</p>
  {:else if parent && links.current}
    {#each changesBetween(parent, links.current) as change, index (index)}
      <h3>{verb(change)} {change.name}</h3>
      {#if !change.isData}
        {const lines = $derived(linesOf(change))}
        <div class="lines mono">
          {#each lines ?? ['@ too different to list'] as line, at (at)}
            {#if line[0] === '+'}<ins>{line}</ins>{:else if line[0] === '-'}<del>{line}</del>{:else}
              <span class={{ muted: line[0] === '@' }}>{line.replace(/^@/, ' ')}</span>
            {/if}
          {/each}
        </div>
      {/if}
    {:else}
      <p class="muted">Only the result differs from the parent.</p>
    {/each}
  {:else}
    <p class="muted">Fetching the parent…</p>
  {/if}
</div>

<style>
  .changes {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.5rem;
    padding: 0 1rem 1rem;
    overflow: auto;
  }

  .lines {
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  .lines > * {
    display: block;
    padding: 0 0.5rem;
    overflow-wrap: anywhere;
    text-decoration: none;
    white-space: pre-wrap;
  }

  ins {
    background: color-mix(in srgb, var(--accent) 14%, var(--surface));
  }

  del {
    background: color-mix(in srgb, var(--error) 14%, var(--surface));
  }
</style>
