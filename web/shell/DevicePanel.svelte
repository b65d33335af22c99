<script lang="ts">
  import { deviceFacts } from '../../core/device-facts.ts';
  import { getApp } from '../state/app.svelte.ts';

  const { devices, server, workspace } = getApp();
  devices.lookForLocal();
  const selected = $derived(devices.selected(workspace.language));
  const gaps = $derived([
    ...(server.host?.gaps.map(({ message }) => message) ?? ['The server has not answered.']),
    ...(typeof devices.local === 'string' ? [devices.local] : []),
  ]);
</script>

<div class="panel">
  {#each devices.all as device (device.id)}
    <details open={device === selected}>
      <summary><code>{device.id}</code> {device.name}</summary>
      <dl>
        {#each deviceFacts(device) as [label, text] (label)}
          <dt>{label}</dt>
          <dd>{text}</dd>
        {/each}
      </dl>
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

  dl {
    display: grid;
    grid-template-columns: minmax(7rem, max-content) minmax(50%, 1fr);
    gap: 0.2rem 1.25rem;
    margin: 0.6rem 0 0 1rem;
  }

  dt {
    color: var(--muted);
  }

  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
