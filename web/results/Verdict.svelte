<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleStop from '@lucide/svelte/icons/circle-stop';
  import type { Outcome } from '../../core/diagnostics.ts';
  import type { ResultPreview } from '../../core/links/preview.ts';
  import { formatDuration, plural } from '../../core/wording.ts';
  import { OUTCOMES } from './outcomes.ts';

  interface Props {
    run: Pick<ResultPreview, 'device' | 'timings'>;
    outcome: Outcome;
    errors: number;
    /** Another run has been asked for, so nothing may take this for its outcome. */
    isSuperseded?: boolean;
  }

  const { run, outcome, errors, isSuperseded = false }: Props = $props();
  const { device, timings } = $derived(run);
  const isFlawed = $derived(outcome === 'ok' && errors > 0);
  const Icon = $derived(
    outcome === 'cancelled'
      ? CircleStop
      : outcome === 'ok' && !isFlawed
        ? CircleCheck
        : CircleAlert,
  );
</script>

<strong
  class={{ errors: isFlawed }}
  data-outcome={isSuperseded ? undefined : outcome}
  data-device={isSuperseded ? undefined : (device?.id ?? '')}
>
  <Icon size={16} />
  {OUTCOMES[outcome]}{isFlawed ? `, with ${plural(errors, 'error')}` : ''}
</strong>
<span class="where muted" title={device?.name}>
  {formatDuration(timings.totalMs)}{device ? ` on ${device.name}` : ''}
</span>

<style>
  strong {
    display: flex;
    gap: 0.4rem;
    align-items: center;
    color: var(--error);
  }

  strong[data-outcome='ok']:not(.errors) {
    color: var(--accent);
  }

  strong[data-outcome='cancelled'],
  strong:not([data-outcome]) {
    color: var(--muted);
  }

  .where {
    flex: 1;
    width: 0;
    max-width: max-content;
    overflow: hidden;
    text-overflow: ellipsis;
  }
</style>
