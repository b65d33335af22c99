<script lang="ts">
  import type { Look } from './look.svelte.ts';

  const { look, count, what }: { look: Look; count: number; what: string } = $props();
  const slice = $derived(Math.min(look.slice, count - 1));
</script>

{#if count > 1}
  <div>
    <span style:min-width="{what.length + String(count).length}ch">{what} {slice}</span>
    <input
      type="range"
      aria-label={what}
      min="0"
      max={count - 1}
      value={slice}
      oninput={(event) => (look.slice = event.currentTarget.valueAsNumber)}
    />
  </div>
{/if}

<style>
  div {
    display: flex;
    flex: 1 0 11rem;
    gap: 0.4rem;
    align-items: center;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }

  input {
    flex: 1;
    width: 0;
    height: 1.75rem;
    margin: 0;
    accent-color: var(--accent);
  }
</style>
