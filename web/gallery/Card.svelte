<script lang="ts">
  import type { HTMLAnchorAttributes } from 'svelte/elements';
  import { LANGUAGES, type Language } from '../../core/source/language.ts';
  import { addressOf } from '../state/examples.ts';
  import type { Match } from './search.ts';
  import Thumbnail from './Thumbnail.svelte';

  interface Props extends HTMLAnchorAttributes {
    match: Match;
    /** The language that was asked for. */
    language: Language;
  }

  const { match, language, ...link }: Props = $props();
  const { example, identifiers } = $derived(match);
</script>

<a href={addressOf(example)} {...link}>
  <Thumbnail name={example.name} />
  <span class="words">
    <span class="title">
      <strong>{example.title}</strong>
      {#if example.language !== language}
        <span class="badge">{LANGUAGES[example.language].label}</span>
      {/if}
    </span>
    <span class="about">{example.about}.</span>
    {#if identifiers.length > 0}
      <code class="topics">{identifiers.join(' ')}</code>
    {:else}
      <span class="topics">{example.topics.join(' · ')}</span>
    {/if}
  </span>
</a>

<style>
  a {
    display: grid;
    grid-template-rows: auto 1fr;
    border: 1px solid var(--line);
    border-radius: 8px;
    color: inherit;
    text-decoration: none;
    overflow: hidden;
    scroll-margin: 2.5rem 0 1rem;

    &:hover,
    &[aria-current='true'] {
      border-color: var(--accent);
    }

    &:focus {
      outline: 2px solid var(--accent);
      outline-offset: 1px;
    }
  }

  .words {
    display: flex;
    flex-direction: column;
    gap: 0.15rem;
    min-width: 0;
    padding: 0.55rem 0.7rem 0.6rem;
  }

  .title {
    display: flex;
    gap: 0.5rem;
    align-items: baseline;
    justify-content: space-between;
  }

  strong {
    font-weight: 600;
  }

  .badge {
    padding: 0 0.35rem;
    border-radius: 4px;
    background: var(--hover);
    font-size: 0.8rem;
    white-space: nowrap;
  }

  .about {
    flex: 1;
    color: var(--muted);
    font-size: 0.9rem;
    line-height: 1.35;

    &::first-letter {
      text-transform: uppercase;
    }
  }

  .topics {
    margin-top: 0.2rem;
    color: var(--accent);
    font-size: 0.82rem;
    overflow-wrap: anywhere;
  }

  @media (max-width: 520px) {
    a {
      grid-template: auto / 6.5rem 1fr;
      align-items: center;
      padding-left: 0.5rem;
    }
  }
</style>
