<script lang="ts">
  import { getApp } from '../state/app.svelte.ts';
  import { getForm, isPartOf } from './form.ts';

  interface Props {
    field: string;
    label: string;
    text: string;
    read: (text: string) => unknown;
    placeholder?: string;
    /** Shown beside the input; otherwise a column's heading does that. */
    caption?: string;
    hint?: string;
  }

  const { field, label, text, read, placeholder = '', caption, hint }: Props = $props();
  const app = getApp();
  const form = getForm();
  const complaint = $derived(form.complaint(field));
  let input: HTMLInputElement | undefined = $state();
  /** Kept while the field has the focus, so that "1." is not tidied away under the cursor. */
  let typed: string | undefined = $state();

  $effect(() => {
    if (!input || !app.fieldToShow || !isPartOf(app.fieldToShow, field)) return;
    app.fieldToShow = undefined;
    const folded = input.closest('details');
    if (folded) folded.open = true;
    requestAnimationFrame(() => input?.focus());
  });
</script>

<label title={complaint?.message ?? hint}>
  {#if caption}<span class="muted">{caption}</span>{/if}
  <input
    bind:this={input}
    class="input mono"
    style:width={caption &&
      `calc(${Math.min(44, Math.max(5, (typed ?? text).length, placeholder.length))}ch + 1.2rem)`}
    aria-label={label}
    aria-invalid={Boolean(complaint)}
    spellcheck="false"
    autocapitalize="off"
    autocomplete="off"
    {placeholder}
    value={typed ?? text}
    oninput={(event) => form.set(field, read((typed = event.currentTarget.value)))}
    onblur={() => requestAnimationFrame(() => (typed = undefined))}
  />
</label>

<style>
  label {
    display: flex;
    gap: 0.4rem;
    align-items: center;
    min-width: 0;
  }

  span {
    white-space: nowrap;
  }
</style>
