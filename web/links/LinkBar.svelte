<script lang="ts">
  import GitFork from '@lucide/svelte/icons/git-fork';
  import { getApp } from '../state/app.svelte.ts';
  import { storedAddress } from './address.ts';

  const app = getApp();
  const { workspace, links } = app;
  const { shown, origin, parent } = $derived(links);
  const parentName = $derived((!shown && origin?.title) || parent);
  let showsNotes = $state(true);
</script>

{#if workspace.parent || workspace.notes || workspace.key.startsWith('link.')}
  <section aria-label="About this playground">
    <div class="line">
      <h2>{workspace.title || workspace.files[0]!.name}</h2>
      {#if shown}
        <span class="muted">
          shared {new Date(shown.createdAt).toLocaleDateString(undefined, { dateStyle: 'medium' })}
        </span>
      {/if}
      {#if parent}
        <span class="fork muted">
          <GitFork size={14} />
          {shown ? 'a fork of' : 'your fork of'}
          <a class="link" href={storedAddress(parent)}>{parentName}</a>
        </span>
      {/if}
      <span class="spacer"></span>
      {#if parent}
        <button class="button small" onclick={() => (app.dialog = { kind: 'changes' })}>
          Changes
        </button>
      {/if}
      {#if shown?.result}
        <button class="button small" onclick={() => (app.dialog = { kind: 'environment' })}>
          Environment
        </button>
      {/if}
      {#if workspace.notes}
        <button
          class="button small"
          aria-pressed={showsNotes}
          onclick={() => (showsNotes = !showsNotes)}
        >
          Notes
        </button>
      {/if}
    </div>
    {#if workspace.notes && showsNotes}
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling region must be reachable by keyboard) -->
      <div class="notes" tabindex="0">
        {#await import('./Notes.svelte')}
          <p>{workspace.notes}</p>
        {:then { default: Notes }}
          <Notes text={workspace.notes} />
        {:catch}
          <p>{workspace.notes}</p>
        {/await}
      </div>
    {/if}
  </section>
{/if}

<style>
  section {
    flex: none;
    border-bottom: 1px solid var(--line);
  }

  .line {
    display: flex;
    flex-wrap: wrap;
    gap: 0 0.6rem;
    align-items: center;
    min-height: 2.4rem;
    padding: 0.2rem 0.5rem 0.2rem 1rem;
  }

  h2,
  a {
    max-width: min(40rem, 100%);
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  h2 {
    color: var(--text);
    font-size: 1rem;
  }

  .fork {
    display: flex;
    gap: 0.3rem;
    align-items: center;
    min-width: 0;
    white-space: nowrap;
  }

  .notes {
    max-height: 22dvh;
    padding: 0 1rem 0.6rem;
    overflow: auto;
  }
</style>
