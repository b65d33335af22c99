<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import type { AnimatedBuffer } from '../../core/result.ts';
  import { formatCount } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';

  const { film }: { film: AnimatedBuffer } = $props();
  const { playback } = getApp().pictures;
  const { frame, isPlaying } = $derived(playback);
  const last = $derived(formatCount(film.passes.at(-1)!));
  const where = $derived(`pass ${formatCount(film.passes[frame]!)} of ${last}`);

  // Animation frames stop in a hidden tab, and never come faster than the page draws.
  $effect(() => {
    if (!isPlaying) return;
    let due: number | undefined;
    let request = requestAnimationFrame(function tick(now) {
      request = requestAnimationFrame(tick);
      due ??= now + playback.msPerFrame;
      if (now < due) return;
      due = Math.max(due + playback.msPerFrame, now);
      playback.advance();
    });
    return () => cancelAnimationFrame(request);
  });
</script>

<div class="player" role="group" aria-label="Animation">
  <button
    class="button outlined"
    aria-label={isPlaying ? 'Pause' : 'Play'}
    title={isPlaying ? 'Pause' : 'Play'}
    onclick={() => playback.toggle()}
  >
    {#if isPlaying}<Pause size={14} fill="currentColor" />{:else}<Play
        size={14}
        fill="currentColor"
      />{/if}
  </button>
  <button
    class="button small"
    aria-label="Previous frame"
    title="Previous frame"
    onclick={() => playback.seek(frame - 1)}
  >
    <ChevronLeft size={16} />
  </button>
  <button
    class="button small"
    aria-label="Next frame"
    title="Next frame"
    onclick={() => playback.seek(frame + 1)}
  >
    <ChevronRight size={16} />
  </button>
  <input
    type="range"
    aria-label="Frame"
    aria-valuetext={where}
    min="0"
    max={film.passes.length - 1}
    value={frame}
    oninput={({ currentTarget }) => {
      playback.seek(currentTarget.valueAsNumber);
      // The frame asked for may not have come yet.
      currentTarget.valueAsNumber = playback.frame;
    }}
  />
  <span class="where muted" style:min-width="{2 * last.length + 7}ch">{where}</span>
</div>
{#if film.thinned}<p class="muted">{film.thinned}</p>{/if}

<style>
  .player {
    display: flex;
    gap: 0.2rem;
    align-items: center;
  }

  input {
    flex: 1;
    min-width: 0;
    height: 1.75rem;
    accent-color: var(--accent);
  }

  .where {
    font-variant-numeric: tabular-nums;
    text-align: right;
    white-space: nowrap;
  }

  p {
    font-size: 0.85rem;
  }
</style>
