<script lang="ts">
  import { getApp } from '../state/app.svelte.ts';

  const { workspace, devices } = getApp();
  const choices = $derived(devices.for(workspace.language));
</script>

<select
  class="input"
  aria-label="Device"
  disabled={choices.length === 0}
  value={devices.selected(workspace.language)?.id ?? ''}
  onchange={(event) => devices.select(workspace.language, event.currentTarget.value)}
>
  {#each choices as { id, name, driver, simulated } (id)}
    <option value={id}>{name}{choices.length > 1 && !simulated ? `, ${driver}` : ''}</option>
  {:else}
    <option value="">
      {(devices.programGap ?? devices.gap(workspace.language))
        ? 'No device'
        : 'Looking for devices…'}
    </option>
  {/each}
</select>

<style>
  select {
    flex: 0 1 19rem;
    height: 2rem;

    @media (max-width: 760px) {
      flex: 1;
    }
  }
</style>
