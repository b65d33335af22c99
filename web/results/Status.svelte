<script lang="ts">
  import LoaderCircle from '@lucide/svelte/icons/loader-circle';
  import Zap from '@lucide/svelte/icons/zap';
  import type { Phase } from '../../core/events.ts';
  import { getApp } from '../state/app.svelte.ts';
  import StatusBar from './StatusBar.svelte';
  import Verdict from './Verdict.svelte';

  const PHASES: Record<Phase, string> = {
    compile: 'Compiling',
    upload: 'Filling buffers',
    run: 'Running',
    download: 'Reading results',
    measure: 'Timing',
  };
  /** Phases are named only for a run that lasts, so that a quick one does not flicker. */
  const PATIENCE_MS = 400;

  const app = getApp();
  const { runs } = app;
  const run = $derived(runs.latest);
  let isSlow = $state(false);

  const progress = $derived(run?.progress);
  let firstReport: { share: number; at: number } | undefined;
  let remaining = $state('');

  $effect(() => {
    if (progress === undefined || progress < (firstReport?.share ?? 0)) firstReport = undefined;
    if (progress === undefined) return;
    firstReport ??= { share: progress, at: performance.now() };
    const seconds =
      ((performance.now() - firstReport.at) / 1000 / (progress - firstReport.share)) *
      (1 - progress);
    remaining = Number.isFinite(seconds) ? `about ${Math.ceil(seconds)} s left` : '';
  });

  $effect(() => {
    isSlow = false;
    if (!runs.running) return;
    const timer = setTimeout(() => (isSlow = true), PATIENCE_MS);
    return () => clearTimeout(timer);
  });
</script>

<StatusBar hasRun={!!run} label={runs.label}>
  {#snippet status()}
    {#if run?.outcome}
      <Verdict
        {run}
        outcome={run.outcome}
        isSuperseded={runs.isSuperseded}
        errors={run.diagnostics.filter(({ severity }) => severity === 'error').length}
      />
      {#if isSlow}<span class="spinner"><LoaderCircle size={16} /></span>{/if}
    {:else if run ?? runs.running}
      <span class="spinner"><LoaderCircle size={16} /></span>
      {#if run?.queuePosition}
        Waiting: number {run.queuePosition} in line
      {:else if run?.progress}
        {run.device?.kind === 'webgpu' ? 'Running' : 'Simulating'}…
        <progress aria-label="Blocks done" value={run.progress}></progress>
        <span class="muted">{remaining}</span>
      {:else if isSlow}
        {run?.phase && !(app.workspace.dialect && run.phase === 'upload')
          ? PHASES[run.phase]
          : 'Starting'}…
      {/if}
    {/if}
  {/snippet}
  {#if runs.isOutdated && !runs.running && !app.typing.isOn}<span class="edited muted">
      edited since
    </span>{/if}
  <button
    class="button small"
    role="switch"
    aria-checked={app.typing.isOn}
    aria-label="Live: run as you type"
    title="Run as you type"
    onclick={() => app.typing.toggle()}
  >
    <Zap size={13} fill={app.typing.isOn ? 'currentColor' : 'none'} />Live
  </button>
  {#if app.hasListing}
    <button
      class="button small"
      aria-pressed={app.wantsListing}
      onclick={() => (app.wantsListing = !app.wantsListing)}
    >
      Compiled code
    </button>
  {/if}
</StatusBar>

<style>
  progress {
    accent-color: var(--accent);
  }

  [aria-checked='true'] {
    background: var(--hover);
    color: var(--accent);
  }

  .edited {
    padding: 0 0.5rem;
    font-size: 0.85rem;
    font-style: italic;
    white-space: nowrap;
  }

  .spinner {
    display: flex;
    color: var(--accent);

    @media (prefers-reduced-motion: no-preference) {
      animation: spin 1s linear infinite;
    }
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
