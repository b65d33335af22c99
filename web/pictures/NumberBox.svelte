<script lang="ts">
  interface Props {
    label: string;
    value: number | undefined;
    placeholder?: string;
    /** Undefined where the box was emptied. Text that is no number changes nothing, and is marked. */
    onchange: (value: number | undefined) => unknown;
  }

  const { label, value, placeholder = '', onchange }: Props = $props();
  /** Kept until the box is left, so that a run that ends meanwhile does not write over it. */
  let typed: string | undefined = $state();
  const number = $derived(typed?.trim() ? Number(typed) : undefined);
  const isInvalid = $derived(number !== undefined && !Number.isFinite(number));
</script>

<input
  class="input mono"
  aria-label={label}
  aria-invalid={isInvalid}
  title={isInvalid ? 'This is not a number. Write one like 0.5 or 1e-3.' : label}
  autocomplete="off"
  spellcheck="false"
  {placeholder}
  value={typed ?? value ?? ''}
  oninput={(event) => (typed = event.currentTarget.value)}
  onchange={() => {
    if (typed === undefined || isInvalid) return;
    onchange(number);
    typed = undefined;
  }}
  onblur={() => requestAnimationFrame(() => (typed = undefined))}
/>

<style>
  input {
    height: 1.75rem;
  }
</style>
