<script lang="ts">
  import { formatIndex } from '../../core/wording.ts';
  import { tripleAt } from '../../core/indices.ts';
  import { THREAD_STATES, type View } from '../../ptx/debugger/view-types.ts';
  import CellGrid from './CellGrid.svelte';
  import { STATE_WORDS } from './cells.ts';
  import type { Session } from './session.svelte.ts';

  const { session, view }: { session: Session; view: View } = $props();
  const { threads, launch, bookmark } = $derived(view);
  const isTall = $derived(threads.length > 256);
  const cells = $derived(
    threads.map(({ state, line }, thread) => {
      const where = state === 'done' || state === 'unstarted' ? '' : `, line ${line}`;
      const who = formatIndex(tripleAt(thread, launch.threads));
      return { text: '', label: `Thread ${who}: ${STATE_WORDS[state]}${where}`, class: state };
    }),
  );
</script>

<section aria-label="Map of the block">
  <CellGrid
    label="Threads of the block, a warp to a row"
    {cells}
    columns={32}
    isFixed
    rowHeight={isTall ? 5 : threads.length > 128 ? 11 : 14}
    rowLabel={(thread) => (isTall && thread % 128 !== 0 ? '' : String(thread))}
    picked={bookmark.thread}
    onpick={(thread) => session.move({ kind: 'focus', block: bookmark.block, thread })}
  />
  <p class="legend muted">
    {#each THREAD_STATES as state (state)}
      {const count = $derived(threads.filter((each) => each.state === state).length)}
      {#if count > 0}<span><i class={state}></i>{count} {STATE_WORDS[state]}</span>{/if}
    {/each}
  </p>
</section>

<style>
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0 1rem;
    margin-left: 41px;
    font-size: 0.9rem;
  }

  i {
    display: inline-block;
    width: 0.75rem;
    height: 0.75rem;
    margin-right: 0.35rem;
    border-radius: 2px;
    vertical-align: -1px;
  }

  /* Each differs in pattern or lightness too, for those who do not tell the hues apart. */
  section :global {
    :is(i, .cell).active {
      background: var(--accent);
    }

    :is(i, .cell).masked {
      background: repeating-linear-gradient(135deg, var(--accent) 0 1px, transparent 1px 4px);
    }

    :is(i, .cell).barrier {
      background: light-dark(#eab63c, #b98a26);
    }

    :is(i, .cell).ready {
      background: light-dark(#a9c9ee, #35587f);
    }

    :is(i, .cell).unstarted {
      background: none;
      box-shadow: inset 0 0 0 1px var(--line);
    }

    :is(i, .cell).done {
      background: light-dark(#b9c0c8, #4a535e);
    }
  }
</style>
