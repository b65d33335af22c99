<script lang="ts">
  const { close }: { close: () => void } = $props();
</script>

<div class="gallery">
  {#await import('./Gallery.svelte') then { default: Gallery }}
    <Gallery {close} />
  {:catch}
    <p role="alert">The gallery could not be fetched. Check the connection, and reload the page.</p>
  {/await}
</div>

<style>
  .gallery {
    display: contents;
  }

  /* A fixed size, so that nothing jumps as it loads or as a search narrows it. */
  :global([data-dialog-content]):has(.gallery) {
    top: 4dvh;
    width: min(78rem, 100vw - 1.5rem);
    height: 92dvh;
    max-height: none;
  }

  p {
    padding: 1rem;
  }
</style>
