<script lang="ts">
  import PickedElement from '../debugger/PickedElement.svelte';
  import Downloads from '../pictures/Downloads.svelte';
  import Player from '../pictures/Player.svelte';
  import { isTruncated } from '../pictures/save.ts';
  import ViewPicker from '../pictures/ViewPicker.svelte';
  import Lazy from '../shell/Lazy.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { formatSizes } from '../../core/wording.ts';
  import BufferFrame from './BufferFrame.svelte';
  import BufferTable from './BufferTable.svelte';

  const { leads }: { leads: boolean } = $props();
  const { pictures, profiling, runs } = getApp();
  const { names, subject, view, film } = $derived(pictures);
  const isTable = $derived(view === 'table');
  const isEarlier = $derived(runs.latest?.outcome !== undefined && runs.latest !== runs.pictured);
  let table: ReturnType<typeof BufferTable> | undefined = $state();
</script>

{#if subject}
  {const { name, type, shape } = $derived(subject.buffer)}
  <BufferFrame
    {names}
    {name}
    layout="{type}, {formatSizes(shape)}"
    {leads}
    {isTable}
    onpick={(each) => (pictures.picked = each)}
  >
    {#snippet tools()}
      {#if isTable}
        <input
          class="input"
          aria-label="Go to an index"
          placeholder={shape.length > 1 ? 'row, col' : 'go to i'}
          oninput={(event) => table?.goTo(event.currentTarget.value)}
          onkeydown={({ key }) => key === 'Enter' && table?.pick()}
        />
      {/if}
      <ViewPicker />
      <Downloads />
    {/snippet}
    {#snippet values()}
      {#if view === 'table'}
        <BufferTable bind:this={table} {subject} />
      {:else}
        <Lazy load={() => import('../pictures/Picture.svelte')} props={{ subject, view }} />
      {/if}
      {#if isEarlier}<span class="earlier">From an earlier run</span>{/if}
    {/snippet}
    {#if film}<Player {film} />{/if}
    <PickedElement />
    {#if profiling.element}
      <Lazy
        load={() => import('../profile/ElementView.svelte')}
        props={{ watch: profiling.element }}
      />
    {:else if profiling.canWatch}
      <p class="muted">Click an element to see which threads read and wrote it.</p>
    {/if}
    {#if isTruncated(subject.buffer)}
      <p class="muted">
        Only the start of {name} is here.
        {#if runs.label}Run it for the rest.{:else}<code>lanewise run --save</code> gives all of it.{/if}
      </p>
    {/if}
  </BufferFrame>
{/if}

<style>
  .input {
    width: 5rem;
    height: 1.75rem;
  }

  .earlier {
    position: absolute;
    top: 0.4rem;
    left: 50%;
    z-index: 3;
    padding: 0.1rem 0.6rem;
    border: 1px solid var(--line);
    border-radius: 1rem;
    background: var(--warning-wash);
    font-size: 0.85rem;
    white-space: nowrap;
    translate: -50%;
  }
</style>
