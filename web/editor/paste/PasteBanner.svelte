<script lang="ts">
  import { getApp } from '../../state/app.svelte.ts';
  import { remedyFor } from './remedies.ts';

  const { workspace } = getApp();
  const { name, text } = $derived(workspace.activeFile);
  const remedy = $derived(remedyFor(text));
</script>

{#if remedy}
  {const { problem, fix } = $derived(remedy)}
  <p class="banner" role="status">
    {problem}
    {#if fix}
      <button
        class="button outlined"
        onclick={() => workspace.setText(name, fix.text, workspace.wasPastedOver)}
      >
        {fix.label}
      </button>
    {/if}
  </p>
{/if}
