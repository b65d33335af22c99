<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Grid from '@lucide/svelte/icons/grid-3x3';
  import History from '@lucide/svelte/icons/history';
  import X from '@lucide/svelte/icons/x';
  import { formatCount } from '../../core/wording.ts';
  import { MOST_CHILDREN, type ValueNode } from '../../ptx/debugger/view-types.ts';
  import { getApp } from '../state/app.svelte.ts';
  import type { Session } from './session.svelte.ts';
  import ValueRow from './ValueRow.svelte';

  const PAGE = 32;

  interface Props {
    session: Session;
    node: ValueNode;
    onremove?: () => void;
  }

  const { session, node, onremove }: Props = $props();
  const { debugging } = getApp();
  const { name, expression, type, text, children, childCount } = $derived(node);
  const before = $derived(session.earlier.get(expression));

  function show(count: number): void {
    session.want({ expanded: { ...session.wants.expanded, [expression]: count } });
  }
</script>

<li>
  <div class="row mono">
    {#if childCount > 0}
      <button
        class="twisty"
        aria-label="Parts of {expression}"
        aria-expanded={!!children}
        onclick={() => show(children ? 0 : PAGE)}
      >
        <ChevronRight size={14} />
      </button>
    {:else}<span class="twisty"></span>{/if}
    <span class="name">{name}</span>
    <span
      class={[
        'value',
        { absent: !node.isAvailable, wrong: node.mistake },
        { changed: node.isAvailable && before !== undefined && before !== text },
      ]}
      title={text}
    >
      {text}
    </span>
    {#if node.preview && !children}<span class="preview muted">→ {node.preview}</span>{/if}
    <span class="type" title={type}>{type}</span>
    <span class="row-buttons">
      {#if node.isTraceable}
        <button
          class="button small"
          aria-label="Who wrote {expression}?"
          title="Who wrote this?"
          onclick={() =>
            session.move({ kind: 'written', written: { expression, frame: session.wants.frame } })}
        >
          <History size={14} />
        </button>
      {/if}
      {#if node.isNumeric}
        <button
          class="button small"
          aria-label="Show {expression} across threads"
          title="Show across threads"
          aria-pressed={session.view?.across.expression === expression}
          onclick={() => debugging.set({ across: expression })}
        >
          <Grid size={14} />
        </button>
      {/if}
      {#if onremove}
        <button class="button small" aria-label="Remove {expression}" onclick={onremove}>
          <X size={14} />
        </button>
      {/if}
    </span>
  </div>
  {#if children}
    <ul>
      {#each children as child, index (index)}<ValueRow {session} node={child} />{/each}
      {#if children.length < childCount}
        <li class="more muted">
          {formatCount(childCount - children.length)} more.
          {#if children.length < MOST_CHILDREN}
            <button class="link" onclick={() => show(4 * children.length)}>Show more</button>
          {:else}Watch one by its index.{/if}
        </li>
      {/if}
    </ul>
  {/if}
</li>

<style>
  li {
    list-style: none;
  }

  ul {
    margin: 0 0 0 0.7rem;
    padding: 0 0 0 0.2rem;
    border-left: 1px solid var(--line);
  }

  .row {
    display: flex;
    gap: 0.5rem;
    align-items: center;
    height: 1.75rem;
    border-radius: 4px;
    white-space: nowrap;

    &:hover {
      background: var(--raised);
    }
  }

  .twisty {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.72rem;
    height: 1.72rem;
    margin-right: -0.5rem;
    padding: 0;
    border: 0;
    background: none;
    color: var(--muted);

    &[aria-expanded='true'] {
      rotate: 90deg;
    }
  }

  .preview {
    flex: 1 1 0;
  }

  .name,
  .value,
  .preview,
  .type {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .name {
    flex: none;
    min-width: 3.5rem;
    max-width: 45%;
    color: light-dark(#6b35c2, #c3a2ff);
  }

  .value {
    padding: 0 0.25rem;
    border-radius: 3px;
  }

  .changed {
    background: light-dark(#ffd94a55, #eec05a30);
  }

  .absent {
    color: var(--muted);
    font-style: italic;
  }

  .wrong {
    color: var(--error);
  }

  .type {
    flex: none;
    max-width: 30%;
    margin-left: auto;
    color: var(--muted);
    font-size: 0.85rem;
  }

  .row-buttons {
    display: flex;
    flex: none;
    justify-content: end;
    min-width: 1.75rem;
  }

  .more {
    padding-left: 1.72rem;
    line-height: 1.75rem;
  }
</style>
