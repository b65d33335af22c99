<script lang="ts">
  import { countBits } from '../../core/bits.ts';
  import type { ProfileLine } from '../../core/profile/schema.ts';
  import { COST_UNITS, formatRatio } from '../../core/profile/wording.ts';
  import { sourceLine } from '../../core/source/files.ts';
  import { formatCount, formatIndex, plural } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import Banks from './Banks.svelte';
  import Lanes from './Lanes.svelte';
  import Sectors from './Sectors.svelte';

  const { line }: { line: ProfileLine } = $props();
  const app = getApp();
  const { profiling, runs, workspace } = app;
  const picksBefore = profiling.picks;
  let detail: HTMLElement;
  const text = $derived(
    runs.isOutdated ? '' : sourceLine(workspace.files, line.file, line.line)?.trim(),
  );

  $effect(() => {
    if (profiling.picks > picksBefore) detail.scrollIntoView({ block: 'nearest' });
  });
</script>

<div class="detail" role="group" aria-label="Line {line.line}" bind:this={detail}>
  <p class="source">
    <button class="link" onclick={() => app.show(line)}>{line.file}:{line.line}</button>
    <code>{text}</code>
  </p>
  {#each line.accesses as access, index (index)}
    {const { space, verb, variable, bytes, requests, cost, idealCost, example } = $derived(access)}
    <figure>
      <figcaption>
        <strong>{verb[0]!.toUpperCase()}{verb.slice(1)} <code>{variable}</code></strong>,
        {plural(bytes, 'byte')} a lane: {plural(requests, 'request')} of
        {formatRatio(cost, requests)}
        {COST_UNITS[space]}{cost === requests ? '' : 's'}{cost > idealCost
          ? `, where ${formatRatio(idealCost, requests)} would do`
          : ''}.
        <span class="muted">
          {cost > idealCost ? 'The worst' : 'One'} is warp {example.warp} of block
          {formatIndex(example.block)}:
        </span>
      </figcaption>
      {#if space === 'global'}<Sectors {access} />{:else}<Banks {access} />{/if}
    </figure>
  {/each}
  {#if line.divergence}
    {const { block, warp, lanes, taken } = $derived(line.divergence)}
    {const split = $derived(
      `${countBits(taken)} lanes one way and ${countBits(lanes & ~taken)} the other`,
    )}
    <figure>
      <figcaption>
        <strong>Branches</strong>
        {plural(line.branches, 'time')}, and splits a warp in {formatCount(line.divergentBranches)}.
        <span class="muted">Warp {warp} of block {formatIndex(block)} sends {split}:</span>
      </figcaption>
      <Lanes label={split} height={0} active={(lane) => !!((lanes >>> lane) & 1)} {taken} />
    </figure>
  {/if}
  {#if line.accesses.length === 0 && !line.divergence}
    <p class="muted">
      {plural(line.instructions, 'instruction')}, with no request to global or shared memory and no
      divergence.
    </p>
  {/if}
  {#each line.notes as note (note)}<p class="muted">{note}</p>{/each}
</div>

<style>
  .detail {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
    padding: 0.6rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  .source {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .link {
    margin-right: 0.4rem;
    font-family: var(--mono);
    font-size: 0.93rem;
  }

  figure {
    display: grid;
    gap: 0.3rem;
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
