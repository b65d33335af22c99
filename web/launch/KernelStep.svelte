<script lang="ts">
  import { formatExtent } from '../../core/launch/geometry.ts';
  import type { KernelStep } from '../../core/launch/schema.ts';
  import { findKernel, type ValueType } from '../../core/signature.ts';
  import { own } from '../../core/validation.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { fromSizes, fromValue, toArgument, toOptional, toSizes } from './field-text.ts';
  import Field from './Field.svelte';
  import { getForm } from './form.ts';

  const BY_NAME = 'Left empty, it takes the buffer or constant of its own name.';
  const HINTS: Partial<Record<ValueType['kind'], string>> = {
    image: 'It takes a buffer of rows, columns and 1, 2 or 4 channels.',
    sampler: 'filter is nearest or linear; address is edge, border, repeat or mirror.',
  };

  const { step, at }: { step: KernelStep; at: string } = $props();
  const { workspace } = getApp();
  const form = getForm();
  const { kernels = [], language } = $derived(workspace);
  const kernel = $derived(findKernel(kernels, step.kernel));
  const choices = $derived([...new Set([step.kernel, ...kernels.map(({ name }) => name)])]);
  const names = $derived([
    ...new Set([
      ...(kernel?.parameters.map(({ name }) => name) ?? []),
      ...Object.keys(step.args ?? {}),
    ]),
  ]);
  /** Chosen once, so that clearing the field does not turn it into the other. */
  const usesGlobal = $derived(step.global !== undefined);
  let grid: 'groups' | 'global' = $state('groups');
  $effect.pre(() => {
    if (usesGlobal || step.groups) grid = usesGlobal ? 'global' : 'groups';
  });

  function placeholderFor(name: string, type: ValueType | undefined): string {
    if (type?.kind === 'sampler') return '{ filter: nearest, address: edge }';
    return type?.kind === 'struct'
      ? `{ ${type.fields.map((field) => field.name).join(', ')} }`
      : name;
  }

  function choose(name: string): void {
    form.set(`${at}.kernel`, name);
    workspace.followAgain();
  }
</script>

<div class="kernel">
  <div class="fields">
    <select
      class="input mono"
      aria-label="Kernel"
      aria-invalid={Boolean(form.complaint(`${at}.kernel`))}
      value={step.kernel}
      onchange={(event) => choose(event.currentTarget.value)}
    >
      {#each choices as name (name)}<option>{name}</option>{/each}
    </select>
    <Field
      field="{at}.{grid}"
      label={grid === 'global' ? 'Global size' : 'Groups'}
      caption={grid}
      text={fromSizes(step[grid])}
      read={toSizes}
      hint="The size of the grid, x first: 4, 4"
    />
    {#if kernel?.threads && !step.threads}
      <span class="muted">
        threads <code>{formatExtent(kernel.threads)}</code>, from the source
      </span>
    {:else}
      <Field
        field="{at}.threads"
        label="Threads"
        caption="threads"
        text={fromSizes(step.threads)}
        read={toSizes}
        hint="The size of a block, x first: 16, 16"
      />
    {/if}
    {#if language === 'cuda'}
      <Field
        field="{at}.sharedBytes"
        label="Dynamic shared bytes"
        caption="shared bytes"
        text={fromValue(step.sharedBytes)}
        read={toOptional}
        placeholder="0"
      />
    {:else if language === 'opencl'}
      <Field
        field="{at}.offset"
        label="Global offset"
        caption="offset"
        text={fromSizes(step.offset)}
        read={toSizes}
        placeholder="0"
      />
    {/if}
  </div>
  {#if names.length > 0}
    <div class="fields">
      {#each names as name (name)}
        {const type = $derived(
          kernel?.parameters.find((parameter) => parameter.name === name)?.type,
        )}
        <Field
          field="{at}.args.{name}"
          label="Argument {name}"
          caption="{name} ="
          text={fromValue(own(step.args, name))}
          read={(text) => (text.trim() ? toArgument(text) : undefined)}
          placeholder={placeholderFor(name, type)}
          hint={type && `${type.name} ${name}. ${HINTS[type.kind] ?? BY_NAME}`}
        />
      {/each}
    </div>
  {/if}
</div>

<style>
  .kernel {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.35rem;
  }

  select {
    width: auto;
    max-width: 100%;
    font-weight: 600;
  }
</style>
