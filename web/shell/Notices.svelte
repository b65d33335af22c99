<script lang="ts">
  import type { DeviceInfo } from '../../core/device.ts';
  import { getApp } from '../state/app.svelte.ts';
  import Notice from './Notice.svelte';

  const app = getApp();
  const { server, workspace, devices } = app;
  const needsServer = $derived(devices.needsServer(workspace.language));
  let token = $state('');

  // A fleet's devices come and go, and the picker must not move to another in silence.
  let picked: DeviceInfo | undefined;
  $effect(() => {
    const [before, now] = [picked, devices.selected(workspace.language)];
    picked = now;
    if (!before || !now || devices.all.some(({ id }) => id === before.id)) return;
    app.notice = `${before.name} has gone offline, so the device is now ${now.name}.`;
  });

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    server.useToken(token.trim());
  }
</script>

<aside aria-label="Notices" aria-live="polite">
  {#if server.refusal?.code === 'version'}
    <p class="banner">
      This page and the server are different versions.
      <button class="button outlined" onclick={() => location.reload()}>Reload</button>
    </p>
  {:else if server.refusal && needsServer}
    <form class="banner" onsubmit={submit}>
      <span>{server.refusal.message} It is in the address that the server printed.</span>
      <input
        class="input"
        type="password"
        aria-label="Access token"
        autocomplete="off"
        bind:value={token}
      />
      <button class="button outlined">Connect</button>
      <a href="/join">Here for a workshop? Join it with its code.</a>
    </form>
  {:else if server.status === 'lost' && needsServer}
    <p class="banner">
      The server cannot be reached. Reconnecting… Your work is kept in this browser.
    </p>
  {/if}
  {#if workspace.saveFailed}
    <p class="banner">
      This browser's storage is full or switched off, so your work would not survive a reload.
      Download it, or delete old drafts, from Commands.
    </p>
  {/if}
  <Notice />
</aside>

<style>
  form {
    flex-wrap: wrap;
    justify-content: start;
  }

  a {
    color: inherit;
  }

  input {
    width: 14rem;
  }
</style>
