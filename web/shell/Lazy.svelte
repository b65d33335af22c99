<script lang="ts">
  import type { Component } from 'svelte';

  const { load }: { load: () => Promise<{ default: Component }> } = $props();
</script>

{#await load() then { default: Loaded }}
  <Loaded />
{:catch}
  <p role="alert">This could not be fetched. Check the connection, and reload the page.</p>
{/await}

<style>
  p {
    padding: 1rem;
  }
</style>
