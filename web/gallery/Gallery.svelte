<script lang="ts">
  import type { Example } from '../../core/gallery.ts';
  import { LANGUAGES, type Language } from '../../core/source/language.ts';
  import { plural } from '../../core/wording.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { isOpen, openExample } from '../state/examples.ts';
  import { EXAMPLES } from './all-examples.ts';
  import Card from './Card.svelte';
  import { cardFor } from './grid-keys.ts';
  import { searchGallery } from './search.ts';

  const { close }: { close: () => void } = $props();
  const app = getApp();

  let search = $state('');
  let language: Language = $state(app.workspace.language);
  let lastFocused = $state('');
  let input: HTMLInputElement;
  let scroller: HTMLElement;

  const shelves = $derived(searchGallery(EXAMPLES, search, language));
  const shown = $derived(shelves.flatMap(([, matches]) => matches.map(({ example }) => example)));
  // The grid is one stop for Tab, and the arrow keys move within it.
  const tabStop = $derived(shown.find(({ name }) => name === lastFocused) ?? shown[0]);
  const gap = $derived(app.devices.gap(language));

  $effect(() => input.focus());

  const cards = (): HTMLElement[] => [...scroller.querySelectorAll('a')];

  function open(example: Example): void {
    close();
    openExample(app, example);
  }

  function onSearchKey(event: KeyboardEvent): void {
    if (!shown[0] || event.isComposing) return;
    if (event.key === 'Enter') open(shown[0]);
    else if (event.key === 'ArrowDown') cards()[0]!.focus();
    else return;
    event.preventDefault();
  }

  function onCardKey(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const { key, currentTarget } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // The key then lands in the search box.
    if (/^\S$/u.test(key) || key === 'Backspace') return input.focus();
    const next = cardFor(key, cards(), currentTarget) ?? (key === 'ArrowUp' ? input : undefined);
    if (!next) return;
    event.preventDefault();
    next.focus();
  }

  function onCardClick(event: MouseEvent, example: Example): void {
    // With a modifier it is a plain link, for a new tab or window.
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(example);
  }
</script>

<div class="controls">
  <input
    bind:this={input}
    bind:value={search}
    class="input"
    type="search"
    aria-label="Search the gallery"
    placeholder="A topic, or code such as atomicAdd"
    autocomplete="off"
    spellcheck="false"
    oninput={() => scroller.scrollTo(0, 0)}
    onkeydown={onSearchKey}
  />
  <div class="languages" role="radiogroup" aria-label="Language">
    {#each Object.entries(LANGUAGES) as [id, { label }] (id)}
      <label class="button">
        <input
          class="visually-hidden"
          type="radio"
          name="language"
          value={id}
          bind:group={language}
        />
        {label}
      </label>
    {/each}
  </div>
</div>
{#if gap}<p class="banner">{gap}</p>{/if}

<div class="shelves" bind:this={scroller}>
  <p role="status" class={shown.length > 0 ? 'visually-hidden' : 'none muted'}>
    {shown.length > 0 ? plural(shown.length, 'example') : 'No example has all of those words.'}
  </p>
  {#each shelves as [heading, matches] (heading)}
    <h3>{heading}</h3>
    <ul>
      {#each matches as match (match.example.name)}
        <li>
          <Card
            {match}
            {language}
            tabindex={match.example === tabStop ? 0 : -1}
            aria-current={isOpen(app, match.example)}
            onfocus={() => (lastFocused = match.example.name)}
            onkeydown={onCardKey}
            onclick={(event) => onCardClick(event, match.example)}
          />
        </li>
      {/each}
    </ul>
  {/each}
</div>

<style>
  .controls {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 0.75rem;
    padding: 0 1rem 0.75rem;
    border-bottom: 1px solid var(--line);
  }

  [type='search'] {
    flex: 1 1 16rem;
    height: 2.25rem;
  }

  .languages {
    display: flex;
    gap: 2px;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 8px;
  }

  label {
    height: calc(2.25rem - 6px);
    padding: 0 0.75rem;

    &:hover {
      background: var(--hover);
    }

    &:has(:checked) {
      background: var(--accent);
      color: var(--on-accent);
    }

    &:has(:focus-visible) {
      outline: 2px solid var(--accent);
      outline-offset: 1px;
    }
  }

  .shelves {
    position: relative;
    flex: 1;
    padding: 0 1rem 1rem;
    overflow: auto;
  }

  h3 {
    margin: 1.1rem 0 0.5rem;
    font-size: 1rem;
  }

  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(13.5rem, 1fr));
    gap: 0.75rem;
    margin: 0;
    padding: 0;
  }

  li {
    display: grid;
  }

  .none {
    padding: 3rem 0;
    text-align: center;
  }

  @media (max-width: 520px) {
    ul {
      grid-template-columns: 1fr;
    }

    .languages,
    label {
      flex: 1;
    }
  }
</style>
