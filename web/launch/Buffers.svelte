<script lang="ts">
  import type { BufferSpec } from '../../core/launch/schema.ts';
  import { SCALAR_TYPES } from '../../core/scalar.ts';
  import AddButton from './AddButton.svelte';
  import { fromSizes, fromValue, toSizes, toValues } from './field-text.ts';
  import Field from './Field.svelte';
  import { getForm } from './form.ts';
  import NameField from './NameField.svelte';
  import RemoveButton from './RemoveButton.svelte';

  const { buffers = {} }: { buffers: Record<string, BufferSpec> | undefined } = $props();
  const form = getForm();

  function add(): void {
    const { type = 'f32', shape = [1024] } = Object.values(buffers).at(-1) ?? {};
    form.set(`buffers.${form.freshName('buffer')}`, { type, shape });
  }
</script>

<div class="buffers">
  {#if Object.keys(buffers).length > 0}
    <div class="row headings muted" aria-hidden="true">
      <span></span><span>type</span><span>shape</span><span>fill</span><span>expect</span>
    </div>
  {/if}
  {#each Object.entries(buffers) as [name, { type, shape, fill, expect }], index (index)}
    {const at = $derived(`buffers.${name}`)}
    <div class="row">
      <NameField {name} label="Name of buffer {name}" />
      <select
        class="input mono"
        aria-label="Type of {name}"
        value={type}
        onchange={(event) => form.set(`${at}.type`, event.currentTarget.value)}
      >
        {#each SCALAR_TYPES as option (option)}<option>{option}</option>{/each}
      </select>
      <Field
        field="{at}.shape"
        label="Shape of {name}"
        text={fromSizes(shape)}
        read={(text) => toSizes(text, 16)}
        hint="Sizes, slowest axis first: rows, cols"
      />
      <span class="expression" data-caption="fill">
        <Field
          field="{at}.fill"
          label="Fill of {name}"
          text={fromValue(fill)}
          read={toValues}
          placeholder="0"
          hint="An expression over i, row, col and rand(), or [1, 2, 3]"
        />
      </span>
      <span class="expression" data-caption="expect">
        <Field
          field="{at}.expect"
          label="Expected values of {name}"
          text={fromValue(expect)}
          read={toValues}
          placeholder="not checked"
          hint="As fill, and it can read the initial buffers: a[i] + b[i], or sum(k, n, a[k])"
        />
      </span>
      <span class="remove"><RemoveButton field={at} what={name} /></span>
    </div>
  {/each}
</div>
<AddButton what="buffer" onclick={add} />

<style>
  .buffers {
    display: grid;
    grid-template-columns: auto 4.6rem minmax(4rem, 1fr) minmax(5rem, 1.6fr) minmax(5rem, 3fr) auto;
    gap: 0.25rem 0.35rem;
    align-items: center;
  }

  .row {
    display: contents;
  }

  .headings {
    font-size: 0.85rem;

    span {
      padding-left: 0.45rem;
    }

    span:last-child {
      grid-column: span 2;
    }
  }

  @container (max-width: 34rem) {
    .buffers {
      grid-template-columns: minmax(3.5rem, auto) 4.6rem 1fr auto;
      grid-auto-flow: dense;
    }

    .headings {
      display: none;
    }

    .expression {
      display: grid;
      grid-column: 1 / 4;
      grid-template-columns: subgrid;
      align-items: center;

      &::before {
        content: attr(data-caption);
        padding-left: 0.45rem;
        color: var(--muted);
      }

      > :global(label) {
        grid-column: span 2;
      }
    }

    .remove {
      grid-row: span 3;
      grid-column: 4;
      align-self: start;
    }
  }
</style>
