<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link';
  import { MediaQuery } from 'svelte/reactivity';
  import { messageOf } from '../../core/wording.ts';
  import SourcePane from '../editor/SourcePane.svelte';
  import icon from '../icon.svg';
  import ResultPane from '../results/ResultPane.svelte';
  import RunButtons from '../shell/RunButtons.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { selfContainedAddress, storedAddress } from './address.ts';

  const app = getApp();
  const { workspace, links } = app;
  const narrow = new MediaQuery('max-width: 900px');

  /** A frame's storage is apart from the site's own, so edits travel in the address. */
  async function openEdits(event: MouseEvent): Promise<void> {
    if (links.shown) return;
    event.preventDefault();
    try {
      open(await selfContainedAddress(workspace.playground()), '_blank', 'noopener');
    } catch (error) {
      app.notice = messageOf(error);
    }
  }
</script>

<header class="bar">
  <img src={icon} alt="" width="20" height="20" />
  <h1>{workspace.title || workspace.files[0]!.name}</h1>
  {#if narrow.current}
    {#each ['code', 'result'] as const as pane (pane)}
      <button
        class="button small"
        aria-pressed={(app.pane === 'result') === (pane === 'result')}
        onclick={() => (app.pane = pane)}
      >
        {pane === 'code' ? 'Code' : 'Result'}
      </button>
    {/each}
  {/if}
  <RunButtons />
  <a
    class="button"
    aria-label="Open in Lanewise"
    href={storedAddress(workspace.parent ?? '')}
    target="_blank"
    onclick={openEdits}
  >
    <span class="wide">Open in Lanewise</span><ExternalLink size={14} />
  </a>
</header>
{#if app.notice}<p class="banner" role="alert">{app.notice}</p>{/if}
<main>
  {#if !narrow.current || app.pane !== 'result'}<SourcePane />{/if}
  {#if !narrow.current || app.pane === 'result'}<ResultPane />{/if}
</main>

<style>
  header {
    gap: 0.5rem;
    min-height: 2.75rem;
    padding-left: 0.75rem;
    border: 1px solid var(--line);
  }

  h1 {
    flex: 1;
    overflow: hidden;
    font-size: 1rem;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  a {
    text-decoration: none;
  }

  main {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 11fr) minmax(0, 9fr);
    gap: 1px;
    min-height: 0;
    padding: 0 1px 1px;
    background: var(--line);

    > :global(*) {
      background: var(--surface);
    }
  }

  main > :global(:only-child) {
    grid-column: 1 / -1;
  }

  @media (max-width: 640px) {
    img,
    .wide {
      display: none;
    }
  }
</style>
