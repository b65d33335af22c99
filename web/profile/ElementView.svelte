<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { formatElement } from '../../core/launch/expect.ts';
  import type { Watch } from '../../core/profile/schema.ts';
  import { describeTotals } from '../../core/profile/wording.ts';
  import { RunRecord } from '../../core/result.ts';
  import { formatCount, formatIndex } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';

  const { watch }: { watch: Watch } = $props();
  const app = getApp();
  const { devices, profiling, runs, workspace } = app;
  let record: RunRecord | undefined = $state.raw();
  let section: HTMLElement;

  const shape = $derived(runs.latest?.buffers.find(({ name }) => name === watch.buffer)?.shape);
  const name = $derived(formatElement(watch.buffer, shape ?? [Infinity], watch.index));
  const element = $derived(record?.profile?.element);
  const hasLaunches = $derived(
    (runs.latest?.steps ?? []).reduce((all, step) => all + step.launches, 0) > 1,
  );

  // Runs are deterministic, so another one tells what the last one did.
  $effect(() => {
    const { buffer, index } = watch;
    const stop = new AbortController();
    const replay = new RunRecord();
    record = undefined;
    void untrack(async () => {
      const request = { ...workspace.playgroundFor('run'), profile: true, maxValues: 0 };
      await devices
        .analyser(workspace.language)
        .run(
          { ...request, watch: { buffer, index } },
          { signal: stop.signal, sink: (event) => replay.add(event) },
        );
      if (!stop.signal.aborted) record = replay;
    });
    return () => stop.abort();
  });

  $effect(() => {
    void record;
    section.scrollIntoView({ block: 'nearest' });
  });
</script>

<section aria-label="Who touched the element" bind:this={section}>
  <div class="heading">
    <p role="status">
      <strong class="mono">{name}</strong>
      {#if element}had {describeTotals(element.totals)}.{:else if record}
        {record.diagnostics.find(({ severity }) => severity === 'error')?.message}
      {:else}<span class="muted">Following it through the launch…</span>{/if}
    </p>
    <button
      class="button small"
      aria-label="Forget the element"
      onclick={() => profiling.watch(undefined)}
    >
      <X size={14} />
    </button>
  </div>
  {#if element?.touches.length}
    {const { touches, totals } = $derived(element)}
    {const unlisted = $derived(
      touches.reduce(
        (rest, { times }) => rest - times,
        totals.reads + totals.writes + totals.updates,
      ),
    )}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling region must be reachable by keyboard) -->
    <ol tabindex="0" aria-label="Threads, in the order that they ran">
      {#each touches as { verb, kernel, launch, block, thread, file, line, times }, index (index)}
        <li>
          <span>
            Thread {formatIndex(thread)} of block {formatIndex(block)}
            <span class={verb}>{verb}</span> it{times > 1 ? ` ${formatCount(times)} times` : ''}
          </span>
          {#if hasLaunches}<span class="muted">
              {kernel}, launch {formatCount(launch + 1)}
            </span>{/if}
          {#if file !== null}
            <button class="link mono" onclick={() => app.show({ file, line })}>
              {file}:{line}
            </button>
          {/if}
        </li>
      {/each}
      {#if unlisted > 0}<li class="muted">and {formatCount(unlisted)} more</li>{/if}
    </ol>
  {/if}
</section>

<style>
  section {
    padding: 0.3rem 0.4rem 0.3rem 0.75rem;
    border: 1px solid var(--line);
    border-radius: 6px;
  }

  .heading,
  li {
    display: flex;
    gap: 0 0.75rem;
    align-items: center;
  }

  .heading p,
  li > :first-child {
    flex: 1 1 auto;
  }

  ol {
    max-height: 12.5rem;
    margin: 0;
    padding: 0 0.35rem 0 0;
    overflow-y: auto;
  }

  li {
    flex-wrap: wrap;
    min-height: 1.75rem;
  }

  .writes,
  .updates {
    color: var(--warning);
    font-weight: 600;
  }
</style>
