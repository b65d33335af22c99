<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import EyeOff from '@lucide/svelte/icons/eye-off';
  import type { Snippet } from 'svelte';
  import { cssColour, ODD_COLOURS, WRONG_COLOUR, type Rgb } from '../../core/pictures/colours.ts';
  import { ODDITIES } from '../../core/pictures/numbers.ts';
  import type { Study } from '../../core/pictures/study.ts';
  import { formatCount } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import type { Look } from './look.svelte.ts';

  interface Props {
    study: Study;
    look: Look;
    /** The marks on wrong elements hide their values, so they can be taken off. */
    canUnmark?: boolean;
    children?: Snippet;
  }

  const { study, look, canUnmark = false, children }: Props = $props();
  const { pictures } = getApp();
  const { wrong, report, survey } = $derived(study);
</script>

{#snippet key(colour: Rgb, text: string, first: number)}
  <button class="button small" title="Go to the first" onclick={() => pictures.goTo(first)}>
    <span class="swatch" style:background={cssColour(colour)}></span>{text}
  </button>
{/snippet}

<div class="legend muted">
  {@render children?.()}
  <div class="keys">
    {#each ODDITIES as oddity (oddity)}
      {const { count, first } = $derived(survey.odd[oddity])}
      {#if count > 0}{@render key(
          ODD_COLOURS[oddity],
          `${formatCount(count)} ${oddity}`,
          first,
        )}{/if}
    {/each}
    {#if wrong && report}
      {const part = $derived(wrong.count < report.wrong ? `${formatCount(wrong.count)} of ` : '')}
      {@render key(WRONG_COLOUR, `${part}${formatCount(report.wrong)} wrong`, wrong.first)}
      {#if canUnmark}
        <button
          class="button small"
          aria-label="Mark wrong elements"
          title="Mark wrong elements"
          aria-pressed={look.marksWrong}
          onclick={() => (look.marksWrong = !look.marksWrong)}
        >
          {#if look.marksWrong}<Eye size={14} />{:else}<EyeOff size={14} />{/if}
        </button>
      {/if}
    {/if}
  </div>
</div>

<style>
  .legend,
  .keys {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
  }

  .legend {
    flex: none;
    column-gap: 0.8rem;
    min-height: 1.75rem;
    margin-top: 0.3rem;
    font-size: 0.9rem;
  }

  .keys {
    margin-left: auto;
  }

  .legend :global(.swatch) {
    display: inline-block;
    width: 0.7rem;
    height: 0.7rem;
    border-radius: 2px;
  }
</style>
