<script lang="ts">
  import { cssColour, lightnessOf, SCALES } from '../../core/pictures/colours.ts';
  import type { ColourScale, Rgb, ScaleName } from '../../core/pictures/colours.ts';
  import { endLabels } from '../../core/pictures/ticks.ts';
  import type { Look } from './look.svelte.ts';
  import NumberBox from './NumberBox.svelte';

  interface Props {
    scale: ColourScale;
    name: ScaleName;
    look: Look;
    /** As the picture is, around its wrong elements. */
    isGrey: boolean;
  }

  const { scale, name, look, isGrey }: Props = $props();
  const grey = (colour: Rgb): Rgb => {
    const light = lightnessOf(...colour);
    return [light, light, light];
  };
  const stops = $derived(
    scale.shades
      .filter((_, at) => at % 15 === 0)
      .map((shade) => cssColour(isGrey ? grey(shade) : shade)),
  );
  const [lowest, highest] = $derived(endLabels(scale));
  const ch = (value: number | undefined, label: string): string =>
    `calc(${Math.max(4, String(value ?? label).length)}ch + 1.2rem)`;
</script>

<div class="colours" role="group" aria-label="Colour bar">
  <span class="end mono" style:width={ch(look.min, lowest)}>
    <NumberBox
      label="Value of the lowest colour"
      value={look.min}
      placeholder={lowest}
      onchange={(value?: number) => (look.min = value)}
    />
  </span>
  <span class="ramp" style:background="linear-gradient(to right, {stops.join()})"></span>
  <span class="end mono" style:width={ch(look.max, highest)}>
    <NumberBox
      label="Value of the highest colour"
      value={look.max}
      placeholder={highest}
      onchange={(value?: number) => (look.max = value)}
    />
  </span>
  <select
    class="input"
    aria-label="Colour scale"
    value={name}
    onchange={(event) => (look.scale = SCALES[event.currentTarget.selectedIndex])}
  >
    {#each SCALES as option (option)}<option>{option}</option>{/each}
  </select>
</div>

<style>
  .colours {
    display: flex;
    flex: 1 1 20rem;
    gap: 0.2rem;
    align-items: center;
    min-width: 0;
  }

  .ramp {
    flex: 1;
    min-width: 2rem;
    height: 0.7rem;
    border-radius: 3px;
    box-shadow: 0 0 0 1px var(--line);
  }

  .end :global(input) {
    text-align: center;

    &::placeholder {
      opacity: 1;
    }
  }

  select {
    width: auto;
    height: 1.75rem;
  }

  .colours :global(.input:not(:hover, :focus, [aria-invalid='true'])) {
    border-color: transparent;
  }
</style>
