<script lang="ts">
  import type { Launch } from '../../core/launch/schema.ts';
  import { getApp } from '../state/app.svelte.ts';
  import Buffers from './Buffers.svelte';
  import DisplayFields from './DisplayFields.svelte';
  import { fromValue, toOptional } from './field-text.ts';
  import Field from './Field.svelte';
  import { Form, setForm } from './form.ts';
  import Quantities from './Quantities.svelte';
  import Steps from './Steps.svelte';

  const { launch }: { launch: Launch } = $props();
  const app = getApp();
  const { workspace } = app;
  setForm(new Form(app));
  const checked = $derived(
    Object.entries(launch.buffers ?? {}).filter(([, { expect }]) => expect !== undefined),
  );

  // No input took the request, so the JSON is where that field can be seen.
  $effect(() => {
    if (!app.fieldToShow) return;
    const timer = setTimeout(() => (app.launchView = 'json'));
    return () => clearTimeout(timer);
  });
</script>

<div class="launch">
  <div class="sections">
    <h3>Constants</h3>
    <Quantities what="constant" values={launch.constants} />
    {#if launch.defines}
      <h3>Defines</h3>
      <Quantities what="define" values={launch.defines} />
    {/if}
    <h3>Buffers</h3>
    <div><Buffers buffers={launch.buffers} /></div>
    <h3>Steps</h3>
    <Steps steps={launch.steps} path="steps" />
    <DisplayFields {launch} />
  </div>

  <details>
    <summary class="muted">Defines, tolerances and compiler flags</summary>
    <div class="sections">
      {#if !launch.defines}
        <h3>Defines</h3>
        <Quantities what="define" values={undefined} />
      {/if}
      {#each checked as [name, buffer] (name)}
        <h3>Checking {name}</h3>
        <div class="fields">
          {#each ['rtol', 'atol'] as const as kind (kind)}
            <Field
              field="buffers.{name}.{kind}"
              label="{kind} of {name}"
              caption={kind}
              text={fromValue(buffer[kind])}
              read={toOptional}
              placeholder="default"
            />
          {/each}
        </div>
      {/each}
      {#if launch.symbols}
        <h3>Symbols</h3>
        <div class="fields">
          {#each Object.entries(launch.symbols) as [symbol, buffer] (symbol)}
            <Field
              field="symbols.{symbol}"
              label="Buffer for {symbol}"
              caption="{symbol} ="
              text={buffer}
              read={(text) => text.trim()}
            />
          {/each}
        </div>
      {/if}
      <h3>Flags</h3>
      <input
        class="input mono"
        aria-label="Compiler flags"
        spellcheck="false"
        autocapitalize="off"
        placeholder={{
          cuda: '--use_fast_math',
          opencl: '-cl-fast-relaxed-math',
          wgsl: 'WGSL has none',
        }[workspace.language]}
        value={workspace.flags}
        oninput={(event) => workspace.setFlags(event.currentTarget.value)}
      />
    </div>
  </details>
</div>

<style>
  .launch {
    flex: 1;
    padding: 0.75rem 1rem;
    overflow: auto;
    container-type: inline-size;
  }

  .sections {
    display: grid;
    grid-template-columns: 5.2rem minmax(0, 1fr);
    gap: 0.4rem 0.5rem;
  }

  .launch :global(h3) {
    padding-top: 0.3rem;
    overflow-wrap: anywhere;
  }

  summary {
    margin: 0.4rem 0;
    font-size: 0.9rem;
    cursor: pointer;
  }

  .launch :global(.fields) {
    display: flex;
    flex-wrap: wrap;
    gap: 0.35rem 0.9rem;
    align-items: center;
  }

  @container (max-width: 34rem) {
    .sections {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
