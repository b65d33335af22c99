<script lang="ts">
  import { getApp } from '../../state/app.svelte.ts';
  import { guessInstance } from './instance.ts';

  const MARKS = { cuda: '__global__', opencl: '__kernel', wgsl: '@compute' };

  const app = getApp();
  const { workspace, runs } = app;
  const guess = $derived(guessInstance(workspace.activeFile.text));
  let instance = $derived(guess ?? '');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    workspace.launchAfresh(instance.trim());
    app.run();
  }
</script>

{#if guess}
  <form class="banner" onsubmit={submit}>
    <label>
      This kernel is a template. Which instance?
      <input class="input mono" required spellcheck="false" bind:value={instance} />
    </label>
    <button class="button outlined">Run this instance</button>
  </form>
{:else if runs.latest?.outcome === 'launch-error'}
  <p class="banner" role="status">
    <span>
      There is no kernel here. Put <code>{MARKS[workspace.language]}</code> before a function.
    </span>
  </p>
{/if}

<style>
  form {
    flex-wrap: wrap;
  }

  input {
    width: 13rem;
  }
</style>
