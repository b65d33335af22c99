<script lang="ts">
  import type { Column } from '../../core/data/values.ts';
  import { FILE_OPTIONS, type BufferSpec } from '../../core/launch/schema.ts';
  import Field from '../launch/Field.svelte';
  import { getForm } from '../launch/form.ts';

  const { buffer, spec }: { buffer: string; spec: BufferSpec } = $props();
  const form = getForm();
  const CHOICES = {
    separator: { comma: ',', semicolon: ';', tab: '\t', spaces: ' ', bar: '|' },
    decimal: { point: '.', comma: ',' },
    header: { yes: true, no: false },
  };
  const given = $derived(FILE_OPTIONS.filter((option) => spec[option] !== undefined));

  function toColumns(text: string): Column[] | undefined {
    const columns = (
      text.replace(/^\s*\[(.*)\]\s*$/, '$1').match(/"[^"]*"|[^,\s][^,]*/g) ?? []
    ).map((column) =>
      /^[1-9]\d{0,8}\s*$/.test(column) ? Number(column) : column.trim().replace(/^"(.*)"$/, '$1'),
    );
    return columns.length > 0 ? columns : undefined;
  }

  function fromColumn(column: Column): string {
    return typeof column === 'string' && /,|^\d+$/.test(column) ? `"${column}"` : String(column);
  }
</script>

<details>
  <summary class="muted">Reading options{given.length > 0 ? `: ${given.join(', ')}` : ''}</summary>
  <div class="fields">
    <Field
      field="buffers.{buffer}.columns"
      label="Columns for {buffer}"
      caption="columns"
      text={spec.columns?.map(fromColumn).join(', ') ?? ''}
      read={toColumns}
      placeholder="all of them"
      hint="Names from the header, or numbers from 1: x, y"
    />
    {#each ['separator', 'decimal', 'header'] as const as option (option)}
      <label>
        <span class="muted">{option}</span>
        <select
          class="input"
          aria-label="{option} for {buffer}"
          bind:value={
            () => spec[option] ?? '',
            (value) => form.set(`buffers.${buffer}.${option}`, value === '' ? undefined : value)
          }
        >
          <option value="">detect</option>
          {#each Object.entries(CHOICES[option]) as [label, value] (label)}
            <option {value}>{label}</option>
          {/each}
        </select>
      </label>
    {/each}
    <Field
      field="buffers.{buffer}.skip"
      label="Lines to skip for {buffer}"
      caption="skip"
      text={String(spec.skip ?? '')}
      read={(text) => (/^\s*\d{1,9}\s*$/.test(text) ? Number(text) : undefined)}
      placeholder="0"
      hint="Lines at the top to leave out"
    />
    <label>
      <input
        type="checkbox"
        bind:checked={
          () => spec.raw ?? false, (isRaw) => form.set(`buffers.${buffer}.raw`, isRaw || undefined)
        }
      />
      <span class="muted">raw bytes</span>
    </label>
  </div>
</details>

<style>
  summary {
    width: fit-content;
    padding: 0.2rem 0;
    font-size: 0.9rem;
    cursor: pointer;
  }

  label {
    display: flex;
    gap: 0.4rem;
    align-items: center;
  }
</style>
