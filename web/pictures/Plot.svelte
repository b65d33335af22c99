<script lang="ts">
  import type { Pixels } from '../../core/pictures/pixels.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { pixelsOf } from './canvas.ts';
  import { Chart, type Scene } from './chart.ts';

  interface Props {
    scene: Scene | undefined;
    /** A place to ring, as shares of the scene's area. */
    ring?: readonly [number, number] | undefined;
  }

  const { scene, ring }: Props = $props();
  const { theme } = getApp();
  let host: HTMLElement;
  let chart: Chart | undefined;

  $effect(() => {
    // Labels take the theme's colour when they are drawn.
    void theme.dark;
    if (scene && scene.width > 0) (chart ??= new Chart(host)).show(scene);
  });
  $effect(() => () => chart?.destroy());

  export async function snapshot(): Promise<Pixels> {
    if (!chart?.canvas) throw new Error('The picture is still being drawn.');
    return pixelsOf(chart.canvas);
  }
</script>

<div class="muted" bind:this={host}></div>
{#if scene && ring?.every((share) => share >= 0 && share <= 1)}
  <span
    style:left="{scene.area.left + ring[0] * scene.area.width}px"
    style:top="{scene.area.top + ring[1] * scene.area.height}px"
  ></span>
{/if}

<style>
  span {
    position: absolute;
    width: 13px;
    height: 13px;
    border: 2px solid var(--text);
    border-radius: 50%;
    translate: -50% -50%;
  }
</style>
