<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import ChartLine from '@lucide/svelte/icons/chart-line';
  import ChartScatter from '@lucide/svelte/icons/chart-scatter';
  import Flame from '@lucide/svelte/icons/flame';
  import ImageIcon from '@lucide/svelte/icons/image';
  import Table from '@lucide/svelte/icons/table';
  import { VIEWS } from '../../core/launch/display.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { VIEW_NAMES } from './pictures.svelte.ts';

  const ICONS = {
    table: Table,
    line: ChartLine,
    histogram: ChartColumn,
    heatmap: Flame,
    image: ImageIcon,
    points: ChartScatter,
  };

  const { pictures } = getApp();
</script>

<div role="group" aria-label="View">
  {#each VIEWS as view (view)}
    {const Icon = $derived(ICONS[view])}
    <button
      class="button small"
      aria-label={VIEW_NAMES[view]}
      title={VIEW_NAMES[view]}
      aria-pressed={view === pictures.view}
      onclick={() => pictures.choose(view)}
    >
      <Icon size={15} />
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    border: 1px solid var(--line);
    border-radius: 7px;
  }
</style>
