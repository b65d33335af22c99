<script lang="ts">
  import { untrack } from 'svelte';
  import { getApp } from '../state/app.svelte.ts';

  const { renaming, close }: { renaming: string | undefined; close: () => void } = $props();
  const { workspace } = getApp();
  let name = $state(untrack(() => renaming) ?? '');
  const problem = $derived(workspace.nameProblem(name.trim(), renaming));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (problem) return;
    if (renaming) workspace.renameFile(renaming, name.trim());
    else workspace.addFile({ name: name.trim(), text: '' });
    close();
  }
</script>

<form onsubmit={submit}>
  <input
    class="input mono"
    aria-label="File name"
    aria-invalid={Boolean(name && problem)}
    aria-describedby="file-name-problem"
    placeholder={workspace.language === 'wgsl' ? 'helpers.wgsl' : 'helpers.h'}
    spellcheck="false"
    autocapitalize="off"
    bind:value={name}
  />
  <button class="button primary" disabled={Boolean(problem)}>{renaming ? 'Rename' : 'Add'}</button>
  <p id="file-name-problem">{name && problem ? `That will not do: ${problem}.` : ''}</p>
</form>

<style>
  form {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 0.5rem;
    align-items: center;
    padding: 0 1rem 0.5rem;
  }

  p {
    color: var(--error);
  }
</style>
