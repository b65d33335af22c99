<script lang="ts">
  import { getApp } from '../state/app.svelte.ts';
  import Across from './Across.svelte';
  import BlockMap from './BlockMap.svelte';
  import FocusFields from './FocusFields.svelte';
  import SharedMemory from './SharedMemory.svelte';

  const { debugging } = getApp();
  const session = $derived(debugging.session);
  const view = $derived(session?.view);
</script>

<section class="pane" aria-label="Threads">
  <div class="bar">
    <h2>Threads</h2>
    <span class="spacer"></span>
    {#if session && view}<FocusFields {session} {view} />{/if}
  </div>
  {#if session && view}
    <div class={['body', { stale: session.isRunning }]}>
      <BlockMap {session} {view} />
      <Across {session} {view} />
      {#each view.shared as shared (`${shared.offset} ${shared.name}`)}
        <SharedMemory {session} {shared} />
      {/each}
    </div>
  {/if}
</section>

<style>
  .bar {
    flex-wrap: wrap;
    padding-block: 0.25rem;
  }

  @media (max-width: 760px) {
    h2,
    .spacer {
      display: none;
    }
  }

  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 0.7rem;
    min-height: 0;
    padding: 0.6rem 0.75rem 0.6rem 1rem;
    overflow: auto;
  }

  .stale {
    opacity: 0.4;
  }
</style>
