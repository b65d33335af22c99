<script lang="ts">
  import { getForm } from './form.ts';

  const { name, label }: { name: string; label: string } = $props();
  const form = getForm();

  function commit({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const problem = form.rename(name, input.value.trim());
    if (!problem) return;
    input.value = name;
    input.setCustomValidity(problem);
    input.reportValidity();
  }
</script>

<input
  class="input mono"
  style:min-width="calc({Math.min(name.length, 20)}ch + 1.1rem)"
  aria-label={label}
  spellcheck="false"
  autocapitalize="off"
  autocomplete="off"
  value={name}
  onchange={commit}
  oninput={(event) => event.currentTarget.setCustomValidity('')}
/>

<style>
  input {
    width: 0;
    border-color: transparent;
    font-weight: 600;

    &:hover {
      border-color: var(--line);
    }

    &:focus {
      width: 8rem;
    }
  }
</style>
