<script lang="ts">
  import Paperclip from '@lucide/svelte/icons/paperclip';
  import { plainFileName } from '../../core/data/files.ts';
  import type { BufferSpec, FieldSpec, Launch } from '../../core/launch/schema.ts';
  import { layoutOf, structsTaking } from '../../core/launch/structs.ts';
  import { SCALAR_TYPES } from '../../core/scalar.ts';
  import { formatPath, own } from '../../core/validation.ts';
  import FileOptions from '../data/FileOptions.svelte';
  import FileStatus from '../data/FileStatus.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { dataFileNames, fillFrom, isImageName } from '../state/data-actions.ts';
  import { chooseFiles } from '../state/import-files.ts';
  import AddButton from './AddButton.svelte';
  import { fromSizes, fromValue, toSizes, toValues } from './field-text.ts';
  import Field from './Field.svelte';
  import { getForm } from './form.ts';
  import NameField from './NameField.svelte';
  import RemoveButton from './RemoveButton.svelte';

  /** No file's name starts with a slash. */
  const [ANOTHER_FILE, NO_FILE] = ['/another', '/none'];

  const { buffers = {} }: { buffers: Record<string, BufferSpec> | undefined } = $props();
  const app = getApp();
  const { workspace, previews } = app;
  const form = getForm();
  const structs = $derived(structsTaking(workspace.launch as Launch, workspace.kernels ?? []));
  const hasStructs = $derived(Object.values(buffers).some(({ type }) => type === 'struct'));
  /** What was typed for the fields of buffers that were given another type. */
  const formerFields = new Map<string, BufferSpec['fields']>();

  function add(): void {
    const last = Object.values(buffers).at(-1);
    const type = !last || last.type === 'struct' ? 'f32' : last.type;
    form.set(`buffers.${form.freshName('buffer')}`, { type, shape: last?.shape ?? [1024] });
  }

  function setType(name: string, type: string): void {
    const { fields, ...spec } = buffers[name]!;
    if (fields) formerFields.set(name, fields);
    const former = type === 'struct' ? formerFields.get(name) : undefined;
    form.set(`buffers.${name}`, { ...spec, type, fields: former });
  }

  function setFile(name: string, select: HTMLSelectElement): void {
    const { value } = select;
    if (value !== ANOTHER_FILE) return fillFrom(app, name, value === NO_FILE ? undefined : value);
    select.value = plainFileName(buffers[name]!.file!);
    chooseFiles(app, name);
  }

  /** The struct's own fields with their types, then whatever else the launch names. */
  function membersOf(name: string): [path: string, type?: string][] {
    const struct = structs.get(name)?.[0];
    const known = (struct ? layoutOf(struct).fields : []).map(
      ({ path, type, axes }): [string, string] => [
        path,
        type + axes.map(({ count }) => `[${count}]`).join(''),
      ],
    );
    const others = Object.keys(buffers[name]!.fields ?? {}).filter(
      (key) => !known.some(([path]) => path === key),
    );
    return [...known, ...others.map((key): [string] => [key])];
  }
</script>

{#snippet fillField(at: string, name: string, spec: FieldSpec | undefined, placeholder: string)}
  <Field
    field="{at}.fill"
    label="Fill of {name}"
    text={fromValue(spec?.fill)}
    read={toValues}
    {placeholder}
    hint="An expression over i, row, col and rand(), or [1, 2, 3]"
  />
{/snippet}

{#snippet expectField(at: string, name: string, spec: FieldSpec | undefined, example: string)}
  <span class="expression" data-caption="expect">
    <Field
      field="{at}.expect"
      label="Expected values of {name}"
      text={fromValue(spec?.expect)}
      read={toValues}
      placeholder="not checked"
      hint="As fill, and it can read the initial buffers: {example}"
    />
  </span>
{/snippet}

<div class="buffers" style:--type-width={hasStructs ? '6rem' : '4.6rem'}>
  {#if Object.keys(buffers).length > 0}
    <div class="row headings muted" aria-hidden="true">
      <span></span><span>type</span><span>shape</span><span>fill</span><span>expect</span>
    </div>
  {/if}
  {#each Object.entries(buffers) as [name, spec], index (index)}
    {const { type, shape, fill, fields } = $derived(spec)}
    {const file = $derived(spec.file && plainFileName(spec.file))}
    {const at = $derived(`buffers.${name}`)}
    <div class="row" data-fills={name}>
      <NameField {name} label="Name of buffer {name}" />
      <select
        class="input mono"
        aria-label="Type of {name}"
        value={type}
        onchange={(event) => setType(name, event.currentTarget.value)}
      >
        {#each SCALAR_TYPES as option (option)}<option>{option}</option>{/each}
        {#if type === 'struct' || structs.get(name)?.length}<option>struct</option>{/if}
      </select>
      <Field
        field="{at}.shape"
        label="Shape of {name}"
        text={fromSizes(shape)}
        read={(text) => toSizes(text, 16)}
        placeholder={file ? fromSizes(previews.of(name)?.supplied?.shape) : ''}
        hint="Sizes, slowest axis first: rows, cols"
      />
      <span class="expression" data-caption="fill">
        <span class="source">
          {#if file}
            <select
              class="input mono"
              aria-label="File for {name}"
              value={file}
              onchange={(event) => setFile(name, event.currentTarget)}
              {@attach (select) => {
                if (app.fieldToShow !== `${at}.file`) return;
                app.fieldToShow = undefined;
                requestAnimationFrame(() => select.focus());
              }}
            >
              {#each new Set([...dataFileNames(app), file]) as option (option)}
                <option>{option}</option>
              {/each}
              <option value={ANOTHER_FILE}>Another file…</option>
              <option value={NO_FILE}>No file</option>
            </select>
          {:else}
            {@render fillField(at, name, spec, '0')}
            <button
              class="button small"
              aria-label="Fill {name} from a file"
              title="Fill from a file: CSV, .npy, JSON, PNG, JPEG or raw bytes. Or drop one on this row."
              onclick={() => chooseFiles(app, name)}
            >
              <Paperclip size={13} />
            </button>
          {/if}
        </span>
      </span>
      {@render expectField(at, name, spec, 'a[i] + b[i], or sum(k, n, a[k])')}
      <span class="remove"><RemoveButton field={at} what={name} /></span>
      {#if file}
        <div class="about">
          <FileStatus buffer={name} />
          {#if !isImageName(file)}<FileOptions buffer={name} {spec} />{/if}
        </div>
      {/if}
      {#each type === 'struct' ? membersOf(name) : [] as [path, holds] (path)}
        {const within = $derived(formatPath(['buffers', name, 'fields', path]))}
        {const member = $derived(own(fields, path))}
        <span class="member mono">.{path}</span>
        <span class="member-type mono muted">{holds}</span>
        <span class="expression" data-caption="fill">
          {@render fillField(
            within,
            `${name}.${path}`,
            member,
            file ? 'from the file' : fromValue(fill ?? 0),
          )}
        </span>
        {@render expectField(within, `${name}.${path}`, member, `2 * ${name}[i].${path}`)}
        <span class="remove">
          {#if !holds}<RemoveButton field={within} what="{name}.{path}" />{/if}
        </span>
      {/each}
    </div>
  {/each}
</div>
<AddButton what="buffer" onclick={add} />

<style>
  .buffers {
    display: grid;
    grid-template-columns:
      auto var(--type-width) minmax(4rem, 1fr) minmax(7rem, 2fr) minmax(5rem, 3fr)
      auto;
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

  .source {
    display: flex;
    gap: 0.15rem;
    align-items: center;
    min-width: 0;

    > :global(label) {
      flex: 1;
    }
  }

  .about {
    grid-column: 2 / -1;
    padding: 0 0 0.2rem 0.45rem;
  }

  .member {
    grid-column: 1;
    padding-left: 1rem;
    white-space: nowrap;
  }

  .member-type {
    grid-column: span 2;
    padding-left: 0.7rem;
  }

  @container (max-width: 34rem) {
    .buffers {
      grid-template-columns: minmax(3.5rem, auto) var(--type-width) 1fr auto;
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

      > :global(*) {
        grid-column: span 2;
      }
    }

    .about {
      grid-column: 1 / -1;
    }

    .remove {
      grid-row: span 3;
      grid-column: 4;
      align-self: start;
    }
  }
</style>
