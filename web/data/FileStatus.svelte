<script lang="ts">
  import { elementCount } from '../../core/scalar.ts';
  import { formatCount, plural } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';

  const { buffer }: { buffer: string } = $props();
  const { previews } = getApp();
  const supplied = $derived(previews.of(buffer)?.supplied);
  const diagnostics = $derived(previews.of(buffer)?.diagnostics ?? []);
  const hasError = $derived(diagnostics.some(({ severity }) => severity === 'error'));
  const summary = $derived.by(() => {
    if (!supplied) return hasError ? '' : 'Reading…';
    const { shape, isPicture } = supplied;
    const [rows = 0, columns = 0] = shape;
    if (isPicture) return `${formatCount(columns)} × ${formatCount(rows)} pixels.`;
    if (shape.length === 2) return `${plural(rows, 'row')} × ${plural(columns, 'column')}.`;
    return shape.length > 2
      ? `${shape.join(' × ')} values.`
      : `${plural(elementCount(shape), 'element')}.`;
  });
</script>

<p role="status" aria-label="File of {buffer}" aria-busy={previews.isReading}>
  {#if !hasError}<span class="summary">{summary}</span>{/if}
  {#each diagnostics as { severity, message }, index (index)}
    <span class={severity}>{hasError ? message : message.replace(/^.*?: /, '')}</span>
  {/each}
</p>

<style>
  p {
    font-size: 0.9rem;
    overflow-wrap: anywhere;
  }

  .note {
    color: var(--muted);
  }

  .warning {
    color: var(--warning);
  }

  .error {
    color: var(--error);
  }
</style>
