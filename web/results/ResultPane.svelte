<script lang="ts">
  import ListingView from '../listing/ListingView.svelte';
  import { shortcut } from '../shell/commands.ts';
  import { getApp } from '../state/app.svelte.ts';
  import BufferTables from './BufferTables.svelte';
  import Console from './Console.svelte';
  import Expectations from './Expectations.svelte';
  import Problems from './Problems.svelte';
  import Status from './Status.svelte';
  import Timings from './Timings.svelte';

  const app = getApp();
  const { runs, devices, workspace } = app;
  const run = $derived(runs.latest);
  const gap = $derived(devices.gap(workspace.language));
  let tables: ReturnType<typeof BufferTables> | undefined = $state();
</script>

<section class="pane" aria-label="Result">
  <Status />
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling region must be reachable by keyboard) -->
  <div class="body" tabindex="0">
    {#if app.wantsListing && app.hasListing}
      <ListingView />
    {:else if run}
      <Problems diagnostics={run.diagnostics.filter(({ code }) => code !== 'mismatch')} />
      <Expectations {run} reveal={(buffer, index) => tables?.reveal(buffer, index)} />
      {#if run.stdout || run.stderr}<Console stdout={run.stdout} stderr={run.stderr} />{/if}
      {const buffers = $derived(run.buffers.filter(({ bytes }) => bytes.length > 0))}
      {#if buffers.length > 0 && run.outcome}
        <BufferTables bind:this={tables} {buffers} expectations={run.expectations} />
      {/if}
      {#if run.steps.length > 0}<Timings {run} />{/if}
    {:else}
      <div class="empty muted">
        <p>Press <kbd>{shortcut('Enter')}</kbd> to run.</p>
        <p>Or paste any CUDA, OpenCL or WGSL kernel over the code: it needs no host program.</p>
        {#if gap}<p class="gap">{gap}</p>{/if}
      </div>
    {/if}
  </div>
</section>

<style>
  .body {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 0.9rem;
    min-height: 0;
    padding: 0.9rem 1rem;
    overflow: auto;
  }

  .empty {
    display: grid;
    gap: 0.6rem;
    max-width: 24rem;
    margin: auto;
    text-align: center;
  }

  .gap {
    color: var(--warning);
  }
</style>
