<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { tick } from 'svelte';
  import { asNpy } from '../../core/export.ts';
  import type { ExpectationReport } from '../../core/launch/expect.ts';
  import type { BufferContents } from '../../core/result.ts';
  import { formatCount } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { download } from '../state/import-files.ts';
  import { isTruncated, sheetsOf, type Sheet } from './sheets.ts';
  import VirtualGrid from './VirtualGrid.svelte';

  const {
    buffers,
    expectations,
  }: { buffers: BufferContents[]; expectations: ExpectationReport[] } = $props();
  const app = getApp();
  const sheets = $derived(sheetsOf(buffers, expectations));
  const holding = (name: string | undefined): Sheet | undefined =>
    sheets.find((each) => each.buffers.some((buffer) => buffer.name === name));
  // The buffer that is checked, or else the last one, is the likeliest to be the output.
  const sheet = $derived(
    holding(app.shownBuffer) ?? holding(expectations[0]?.buffer) ?? holding(buffers.at(-1)?.name)!,
  );
  const { type, shape } = $derived(sheet.buffers[0]!);
  let grid: ReturnType<typeof VirtualGrid> | undefined = $state();

  export async function reveal(buffer: string, index: number): Promise<void> {
    app.shownBuffer = buffer;
    await tick();
    grid?.goTo(sheet.locate(buffer, index));
  }

  function goToRow(text: string): void {
    const [row = 0, column = 0] = text.match(/\d+/g)?.map(Number) ?? [];
    grid?.goTo({ row, column });
  }
</script>

<section aria-label="Buffers">
  <div class="heading">
    <h3>Buffers</h3>
    {#if sheets.length > 1}
      {#each sheets as each (each.title)}
        <button
          class="button small mono"
          aria-pressed={each === sheet}
          onclick={() => (app.shownBuffer = each.buffers[0]!.name)}
        >
          {each.title}
        </button>
      {/each}
    {/if}
    <span class="spacer"></span>
    <span class="muted">
      {shape.length > 1 ? `${type}, ` : ''}{shape.map(formatCount).join(' × ')}
    </span>
    <input
      class="input"
      aria-label="Go to an index"
      placeholder={shape.length > 1 ? 'row, col' : 'go to i'}
      oninput={(event) => goToRow(event.currentTarget.value)}
    />
  </div>
  {#key sheet.title}<VirtualGrid bind:this={grid} {sheet} />{/key}
  <div class="downloads">
    {#each sheet.buffers as buffer (buffer.name)}
      {#if isTruncated(buffer)}
        <p class="muted">
          Only the start of {buffer.name} is here. <code>lanewise run --save</code> gives all of it.
        </p>
      {:else}
        <button
          class="button small"
          aria-label="Download {buffer.name}.npy"
          onclick={() => download(`${buffer.name}.npy`, asNpy(buffer))}
        >
          <Download size={13} />{buffer.name}.npy
        </button>
      {/if}
    {/each}
  </div>
</section>

<style>
  section {
    display: flex;
    flex: 1 0 auto;
    flex-direction: column;
    gap: 0.3rem;
  }

  .heading,
  .downloads {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 0.4rem;
    align-items: center;
  }

  .downloads {
    justify-content: end;
  }

  input {
    width: 5.5rem;
    height: 1.75rem;
  }
</style>
