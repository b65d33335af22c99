<script lang="ts">
  import { deviceFacts } from '../../core/device-facts.ts';
  import { IS_STATIC } from '../links/address.ts';
  import { getApp } from '../state/app.svelte.ts';
  import Facts from './Facts.svelte';

  const { devices, server, workspace } = getApp();
  devices.lookForLocal();
  const selected = $derived(devices.selected(workspace.language));
  const gaps = $derived([
    ...(server.host?.gaps.map(({ message }) => message) ?? [
      IS_STATIC ? 'This site has no server.' : 'The server has not answered.',
    ]),
    ...(typeof devices.local === 'string' ? [devices.local] : []),
  ]);
</script>

<div class="panel">
  {#each devices.all as device (device.id)}
    <details open={device === selected}>
      <summary><code>{device.id}</code> {device.name}</summary>
      <Facts facts={deviceFacts(device)} />
    </details>
  {/each}
  {#each gaps as gap (gap)}
    <p class="muted">{gap}</p>
  {/each}
</div>

<style>
  .panel {
    padding: 0 1rem 0.5rem;
    overflow: auto;
  }

  details,
  p {
    padding: 0.6rem 0;
    border-top: 1px solid var(--line);
  }

  summary {
    cursor: pointer;
  }

  code {
    margin-right: 0.4rem;
    color: var(--accent);
  }
</style>
