<script lang="ts">
  import { RunFailure, type Diagnostic } from '../../core/diagnostics.ts';
  import { locateField } from '../../core/launch/text.ts';
  import CodeEditor from '../editor/CodeEditor.svelte';
  import { getApp } from '../state/app.svelte.ts';
  import { LAUNCH_FILE } from '../state/workspace.svelte.ts';
  import LaunchForm from './LaunchForm.svelte';

  const app = getApp();
  const { workspace, runs } = app;
  const { launch, launchText } = $derived(workspace);
  const file = $derived({ name: LAUNCH_FILE, text: launchText });
  const isInvalid = $derived(launch instanceof RunFailure);
  const complaints = $derived.by((): Diagnostic[] => {
    const fromRun = runs.isOutdated ? [] : (runs.latest?.diagnostics ?? []);
    return (launch instanceof RunFailure ? launch.diagnostics : fromRun).map((entry) =>
      entry.field
        ? { ...entry, file: LAUNCH_FILE, line: 1, ...locateField(launchText, entry.field) }
        : entry,
    );
  });

  // Only the JSON can show a launch that is not valid, and it stays while that is being mended.
  $effect(() => {
    if (isInvalid) app.launchView = 'json';
  });

  $effect(() => {
    if (app.launchView !== 'json' || !app.fieldToShow) return;
    app.placeToShow = {
      file: LAUNCH_FILE,
      line: 1,
      column: 1,
      ...locateField(launchText, app.fieldToShow),
    };
    app.fieldToShow = undefined;
  });
</script>

<section class="pane" aria-label="Launch">
  <div class="bar">
    <h2>Launch</h2>
    <span class="spacer"></span>
    <button
      class="button small"
      aria-pressed={app.launchView === 'form'}
      disabled={isInvalid}
      onclick={() => (app.launchView = 'form')}
    >
      Form
    </button>
    <button
      class="button small"
      aria-pressed={app.launchView === 'json'}
      onclick={() => (app.launchView = 'json')}
    >
      JSON
    </button>
  </div>
  {#key workspace.generation}
    {#if app.launchView === 'json' || launch instanceof RunFailure}
      <CodeEditor
        label="Launch as JSON"
        files={[file]}
        active={file}
        language="json"
        live={complaints}
        onedit={(_name, text) => workspace.setLaunchText(text)}
      />
      {#if launch instanceof RunFailure}<p class="banner">{launch.message}</p>{/if}
    {:else if launch}
      <LaunchForm {launch} />
    {:else}
      <p class="empty muted">
        Write or paste a kernel. Its buffers, arguments and grid will appear here, worked out from
        its signature.
      </p>
    {/if}
  {/key}
</section>

<style>
  .empty {
    padding: 1rem;
  }
</style>
