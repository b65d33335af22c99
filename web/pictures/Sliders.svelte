<script lang="ts">
  import { slidersOf } from '../../core/pictures/sliders.ts';
  import { moveSlider } from '../launch/display-edits.ts';
  import { getApp } from '../state/app.svelte.ts';
  import NumberBox from './NumberBox.svelte';

  const app = getApp();
  const { pictures, workspace } = app;
  const { launch } = $derived(pictures);
  const sliders = $derived(launch ? slidersOf(launch, workspace.kernels ?? []) : []);
</script>

{#if sliders.length > 0}
  <fieldset aria-label="Sliders" disabled={launch !== workspace.launch}>
    {#each sliders as slider (slider.name)}
      {const { name, home, min, max, step, value } = $derived(slider)}
      <span class="mono" title={home === 'defines' ? 'A define: each value is compiled' : name}>
        {name}
      </span>
      <input
        type="range"
        aria-label={name}
        {min}
        {max}
        {step}
        value={value ?? min}
        oninput={(event) => moveSlider(app, slider, event.currentTarget.valueAsNumber)}
      />
      <NumberBox
        label="{name}, exactly"
        {value}
        placeholder={String(launch?.[home]?.[name])}
        onchange={(typed) => typed === undefined || moveSlider(app, slider, typed)}
      />
    {/each}
  </fieldset>
{/if}

<style>
  fieldset {
    display: grid;
    flex: none;
    grid-template-columns: fit-content(30%) minmax(0, 1fr) 6rem;
    gap: 0.15rem 0.6rem;
    align-items: center;
    min-width: 0;
    margin: -0.4rem 0 0;
    padding: 0;
    border: 0;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  input {
    height: 1.75rem;
    margin: 0;
    accent-color: var(--accent);
  }
</style>
