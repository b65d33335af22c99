<script lang="ts">
  import { isLoop, kernelSteps, type Step } from '../../core/launch/schema.ts';
  import AddButton from './AddButton.svelte';
  import { fromSwaps, toQuantity, toSwaps } from './field-text.ts';
  import Field from './Field.svelte';
  import { getForm } from './form.ts';
  import KernelStep from './KernelStep.svelte';
  import RemoveButton from './RemoveButton.svelte';
  import Steps from './Steps.svelte';

  const { steps, path }: { steps: Step[]; path: string } = $props();
  const form = getForm();
  const last = $derived(kernelSteps(steps).at(-1));
</script>

<div class="steps">
  {#each steps as step, index (index)}
    {const at = $derived(`${path}[${index}]`)}
    <div class="step" role="group" aria-label="Step {index + 1}">
      {#if isLoop(step)}
        <div class="loop">
          <div class="fields">
            <Field
              field="{at}.repeat"
              label="Repeat"
              caption="repeat"
              text={String(step.repeat)}
              read={toQuantity}
              hint="iter counts the passes from 0"
            />
            <Field
              field="{at}.swap"
              label="Swap"
              caption="then swap"
              text={fromSwaps(step.swap)}
              read={toSwaps}
              placeholder="a b"
              hint="Pairs of buffers to exchange after each pass: a b, c d"
            />
          </div>
          <Steps steps={step.steps} path="{at}.steps" />
        </div>
      {:else}
        <KernelStep {step} {at} />
      {/if}
      {#if steps.length > 1}<RemoveButton field={at} what="step {index + 1}" />{/if}
    </div>
  {/each}
  <div>
    <AddButton what="step" onclick={() => form.set(path, [...steps, last])} />
    {#if path === 'steps'}
      <AddButton
        what="loop"
        onclick={() => form.set(path, [...steps, { repeat: 2, steps: [last] }])}
      />
    {/if}
  </div>
</div>

<style>
  .steps,
  .loop {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
    min-width: 0;
  }

  .step {
    display: flex;
    padding: 0.45rem;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
  }
</style>
