<script lang="ts" module>
  const PICTURES = import.meta.glob<string>('./*.png', {
    base: '../../kernels/thumbnails',
    query: '?no-inline',
    import: 'default',
    eager: true,
  });
  const TEXTS = import.meta.glob<string>('./*.txt', {
    base: '../../kernels/thumbnails',
    query: '?raw',
    import: 'default',
    eager: true,
  });
</script>

<script lang="ts">
  const { name }: { name: string } = $props();
  const picture = $derived(PICTURES[`./${name}.png`]);
  const text = $derived(TEXTS[`./${name}.txt`]?.trimEnd() ?? '');
</script>

<span class="thumbnail" aria-hidden="true">
  {#if picture}
    <img src={picture} alt="" loading="lazy" />
  {:else}
    <span class={['text', { short: text.length < 30 }]}>{text}</span>
  {/if}
</span>

<style>
  .thumbnail {
    display: grid;
    aspect-ratio: 3 / 2;
    background: var(--raised);
    overflow: hidden;
    container-type: size;
  }

  img {
    width: 100cqw;
    height: 100cqh;
    object-fit: cover;
  }

  .text {
    padding: 5cqw;
    color: var(--accent);
    font: 4.8cqw / 1.6 var(--mono);
    white-space: pre-wrap;
    place-self: safe center;
  }

  .short {
    font-size: 11cqw;
    line-height: 1.3;
    text-align: center;
  }
</style>
