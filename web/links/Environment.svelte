<script lang="ts">
  import { deviceFacts } from '../../core/device-facts.ts';
  import Facts from '../shell/Facts.svelte';
  import { getApp } from '../state/app.svelte.ts';

  const { origin } = getApp().links;
  const { device, compiler } = origin?.result ?? {};
  const facts: [string, string][] = [
    [
      'Device',
      device ? `${device.name}${device.simulated ? ' (simulated)' : ''}` : 'none was reached',
    ],
    [
      'Compiler',
      compiler ??
        (device && device.kind !== 'sim' && device.kind !== 'cuda'
          ? "the driver's own"
          : 'not recorded'),
    ],
    ['Flags', origin?.flags?.join(' ') ?? 'none'],
    ...(device ? deviceFacts(device) : []),
  ];
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a scrolling region must be reachable by keyboard) -->
<div tabindex="0">
  <p class="muted">
    The author sent this result and these facts, and the server has not checked them. Press Run for
    a result of your own.
  </p>
  <Facts {facts} />
</div>

<style>
  div {
    padding: 0 1rem 1rem;
    overflow: auto;
  }
</style>
