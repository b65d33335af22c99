<script lang="ts">
  import { formatIndex } from '../../core/wording.ts';
  import { tripleAt } from '../../core/indices.ts';
  import type { View } from '../../ptx/debugger/view-types.ts';
  import { getApp } from '../state/app.svelte.ts';
  import CellGrid from './CellGrid.svelte';
  import { briefly, painter, STATE_WORDS } from './cells.ts';
  import ExpressionField from './ExpressionField.svelte';
  import type { Session } from './session.svelte.ts';

  const { session, view }: { session: Session; view: View } = $props();
  const { debugging } = getApp();
  let isWhole = $state(false);

  const { across, threads, launch, bookmark } = $derived(view);
  const first = $derived(isWhole ? 0 : bookmark.thread & ~31);
  const cells = $derived.by(() => {
    const shown = across.cells.slice(first, isWhole ? undefined : first + 32);
    const paint = painter(shown);
    return shown.map((cell, at) => {
      const { state } = threads[first + at]!;
      const who = formatIndex(tripleAt(first + at, launch.threads));
      return {
        text: briefly(cell),
        label: `Thread ${who}: ${cell.text}${state === 'active' ? '' : ` (${STATE_WORDS[state]})`}`,
        class: state === 'masked' ? 'is-masked' : undefined,
        style: paint(cell),
      };
    });
  });
  const [width, height] = $derived(launch.threads);
</script>

<section aria-label="Across threads">
  <div class="heading">
    <h3>Across threads</h3>
    <ExpressionField
      label="Expression to show across threads"
      placeholder={debugging.across ? '' : across.expression}
      value={debugging.across ?? ''}
      mistake={across.mistake}
      isLive
      oncommit={(text) => debugging.set({ across: text || undefined })}
    />
    <button class="button small" aria-pressed={!isWhole} onclick={() => (isWhole = false)}>
      Warp
    </button>
    <button class="button small" aria-pressed={isWhole} onclick={() => (isWhole = true)}>
      Block
    </button>
  </div>
  {#if cells.length > 0}
    <CellGrid
      label="{across.expression} in each thread"
      {cells}
      {first}
      columns={height > 1 && width <= 32 && (isWhole || 32 % width === 0) ? width : 32}
      picked={bookmark.thread}
      onpick={(thread) => session.move({ kind: 'focus', block: bookmark.block, thread })}
    />
  {/if}
</section>

<style>
  .heading {
    display: flex;
    gap: 0.3rem;
    align-items: start;
    margin-bottom: 0.2rem;
  }

  h3 {
    margin-right: 0.3rem;
    line-height: 1.75rem;
    white-space: nowrap;
  }

  section :global(.is-masked) {
    text-decoration: underline dotted;
    clip-path: inset(3px 2px round 2px);
  }
</style>
