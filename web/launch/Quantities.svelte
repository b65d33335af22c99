<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import type { Quantity } from '../../core/launch/schema.ts';
  import { getApp } from '../state/app.svelte.ts';
  import AddButton from './AddButton.svelte';
  import { addSlider } from './display-edits.ts';
  import { toQuantity } from './field-text.ts';
  import Field from './Field.svelte';
  import { getForm } from './form.ts';
  import NameField from './NameField.svelte';
  import RemoveButton from './RemoveButton.svelte';

  interface Props {
    what: 'constant' | 'define';
    values: Record<string, Quantity> | undefined;
  }

  const { what, values = {} }: Props = $props();
  const app = getApp();
  const form = getForm();
  const hasSlider = (name: string): boolean =>
    Object.hasOwn(app.pictures.launch?.sliders ?? {}, name);
</script>

<div class="quantities">
  {#each Object.entries(values) as [name, value], index (index)}
    <span class="quantity">
      <NameField {name} label="Name of {what} {name}" />
      <Field
        field="{what}s.{name}"
        label="Value of {name}"
        caption="="
        text={String(value)}
        read={toQuantity}
      />
      {#if typeof value === 'number' || hasSlider(name)}
        <button
          class="button small"
          aria-label="Slider for {name}"
          title="Slider for {name}"
          aria-pressed={hasSlider(name)}
          onclick={() =>
            hasSlider(name) ? form.restyle(`sliders.${name}`, undefined) : addSlider(app, name)}
        >
          <SlidersHorizontal size={13} />
        </button>
      {/if}
      <RemoveButton field="{what}s.{name}" what={name} />
    </span>
  {/each}
  <AddButton
    {what}
    onclick={() => form.set(`${what}s.${form.freshName(what === 'define' ? 'D' : 'k')}`, 1)}
  />
</div>

<style>
  .quantities {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem 0.5rem;
    align-items: center;
  }

  .quantity {
    display: flex;
    align-items: center;
    max-width: 100%;
  }
</style>
