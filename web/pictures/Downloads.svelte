<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Pin from '@lucide/svelte/icons/pin';
  import { DropdownMenu } from 'bits-ui';
  import { getApp } from '../state/app.svelte.ts';
  import { fileNameOf, formatsOf, save } from './save.ts';

  const app = getApp();
  const { pictures } = app;
  const formats = $derived(formatsOf(app));
</script>

{#if pictures.saving}<span class="muted" role="status">Saving…</span>{/if}
<DropdownMenu.Root>
  <DropdownMenu.Trigger
    class="button small"
    aria-label="Download"
    title="Download"
    disabled={formats.length === 0 && !pictures.canPin}
  >
    <Download size={15} />
  </DropdownMenu.Trigger>
  <DropdownMenu.ContentStatic class="buffer-menu" aria-label="Download" preventScroll={false}>
    {#each formats as format (format)}
      <DropdownMenu.Item disabled={!!pictures.saving} onSelect={() => void save(app, format)}>
        <Download size={14} /><span class="mono">{fileNameOf(app, format)}</span>
      </DropdownMenu.Item>
    {/each}
    {#if pictures.canPin}
      <DropdownMenu.Item onSelect={() => pictures.pin()}>
        <Pin size={14} />Keep this view in the launch
      </DropdownMenu.Item>
    {/if}
  </DropdownMenu.ContentStatic>
</DropdownMenu.Root>

<style>
  :global(.buffer-menu) {
    position: absolute;
    top: calc(100% + 0.2rem);
    right: 0;
    z-index: 5;
    padding: 0.25rem;
    border: 1px solid var(--line);
    border-radius: 7px;
    outline: none;
    background: var(--surface);
    box-shadow: 0 4px 16px rgb(0 0 0 / 18%);

    :global([role='menuitem']) {
      display: flex;
      gap: 0.5rem;
      align-items: center;
      padding: 0.35rem 0.6rem;
      border-radius: 5px;
      white-space: nowrap;
      cursor: pointer;
    }

    :global([data-highlighted]) {
      background: var(--hover);
    }

    :global([data-disabled]) {
      opacity: 0.45;
    }
  }
</style>
