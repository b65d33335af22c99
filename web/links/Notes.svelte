<script lang="ts" module>
  import DOMPurify from 'dompurify';
  import MarkdownIt from 'markdown-it';

  // HTML stays text. An image would tell its host who is reading, so it becomes a link.
  const markdown = new MarkdownIt({ html: false, linkify: true }).disable('image');

  function render(text: string): DocumentFragment {
    const nodes =
      DOMPurify.sanitize(markdown.render(text), { RETURN_DOM_FRAGMENT: true }) ??
      new DocumentFragment();
    for (const anchor of nodes.querySelectorAll('a')) {
      Object.assign(anchor, { target: '_blank', rel: 'noopener noreferrer nofollow ugc' });
    }
    return nodes;
  }
</script>

<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<div {@attach (element) => element.replaceChildren(render(text))}></div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.4rem;
    max-width: 60rem;
    overflow-wrap: anywhere;
  }

  div :global {
    :is(h1, h2, h3, h4, h5, h6) {
      margin: 0;
      color: inherit;
      font-size: 1rem;
    }

    :is(ul, ol, blockquote) {
      margin: 0;
      padding-left: 1.4rem;
    }

    a {
      color: var(--accent);
    }

    pre {
      white-space: pre-wrap;
    }

    :is(th, td) {
      padding-right: 1rem;
      text-align: left;
    }
  }
</style>
