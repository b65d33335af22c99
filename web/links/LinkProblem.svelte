<script lang="ts">
  import type { LinkError, LinkProblem } from '../../core/links/link.ts';
  import icon from '../icon.svg';
  import { HOME, IS_EMBED } from './address.ts';

  const HEADINGS: Record<LinkProblem, string> = {
    unknown: 'Unknown link',
    truncated: 'Truncated link',
    damaged: 'Damaged link',
    newer: 'A link from a newer version',
    removed: 'Removed link',
    'too-large': 'This link is too large',
    unreachable: 'The link could not be fetched',
  };

  const { error }: { error: LinkError } = $props();
</script>

<main data-link-problem={error.problem}>
  <img src={icon} alt="" width="40" height="40" />
  <h1>{HEADINGS[error.problem]}</h1>
  <p>{error.message}</p>
  <p>
    {#if error.problem === 'unreachable'}
      <button class="link" onclick={() => location.reload()}>Try again</button> ·
    {/if}
    <a class="link" href={HOME} target={IS_EMBED ? '_blank' : undefined}>Open Lanewise</a>
  </p>
</main>

<style>
  main {
    display: grid;
    gap: 0.8rem;
    justify-items: center;
    max-width: 30rem;
    margin: auto;
    padding: 1rem;
    text-align: center;
  }

  h1 {
    font-size: 1.4rem;
  }
</style>
