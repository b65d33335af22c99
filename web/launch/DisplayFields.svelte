<script lang="ts">
  import { isLoop, type Launch } from '../../core/launch/schema.ts';
  import NumberBox from '../pictures/NumberBox.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { animate } from './display-edits.ts';
  import { getForm } from './form.ts';
  import RemoveButton from './RemoveButton.svelte';

  const { launch }: { launch: Launch } = $props();
  const app = getApp();
  const form = getForm();
  const { animation, sliders, buffers = {} } = $derived(launch);
  const choices = $derived(
    new Set([...Object.keys(buffers), ...(animation ? [animation.buffer] : [])]),
  );
</script>

{#if animation ?? launch.steps.some(isLoop)}
  <h3>Animate</h3>
  <div class="fields">
    <select
      class="input mono"
      aria-label="Buffer to animate"
      value={animation?.buffer ?? ''}
      onchange={(event) => animate(app, event.currentTarget.value || undefined)}
    >
      <option value="">nothing</option>
      {#each choices as name (name)}<option>{name}</option>{/each}
    </select>
    {#if animation}
      <span class="number muted">
        passes a frame
        <NumberBox
          label="Passes for each frame"
          value={animation.every}
          placeholder="1"
          onchange={(every = 0) =>
            form.set('animation.every', every >= 1 ? Math.min(Math.floor(every), 1e9) : undefined)}
        />
      </span>
    {/if}
  </div>
{/if}
{#if sliders}
  <h3>Sliders</h3>
  <div class="sliders">
    {#each Object.entries(sliders) as [name, { min, max, step }] (name)}
      {const at = $derived(`sliders.${name}`)}
      <div class="slider">
        <span class="name mono">{name}</span>
        {#each [['min', 'from', min], ['max', 'to', max]] as const as [end, caption, value] (end)}
          <span class="number muted">
            {caption}
            <NumberBox
              label="{end} of the slider for {name}"
              {value}
              onchange={(typed) => typed === undefined || form.restyle(`${at}.${end}`, typed)}
            />
          </span>
        {/each}
        <span class="number muted">
          step
          <NumberBox
            label="step of the slider for {name}"
            value={step}
            placeholder="auto"
            onchange={(typed = 0) => form.restyle(`${at}.step`, typed > 0 ? typed : undefined)}
          />
        </span>
        <RemoveButton field={at} what="the slider for {name}" />
      </div>
    {/each}
  </div>
{/if}

<style>
  select {
    width: auto;
  }

  .sliders {
    display: grid;
    grid-template-columns: fit-content(25%) repeat(3, minmax(0, max-content)) auto;
    gap: 0.25rem 0.5rem;
    align-items: center;
    justify-content: start;
  }

  .slider {
    display: contents;
  }

  .name {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .number {
    display: grid;
    grid-template-columns: auto minmax(0, 4.8rem);
    gap: 0.4rem;
    align-items: center;

    :global(input) {
      color: var(--text);
    }
  }
</style>
