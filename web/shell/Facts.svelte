<script lang="ts">
  const { facts }: { facts: [label: string, text: string][] } = $props();
</script>

<dl>
  {#each facts as [label, text], index (index)}
    <dt>{label}</dt>
    <dd>{text}</dd>
  {/each}
</dl>

<style>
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
