<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { getForm } from './form.ts';

  const { field, what }: { field: string; what: string } = $props();
  const form = getForm();
</script>

<button
  class="button small"
  aria-label="Remove {what}"
  title="Remove {what}"
  onclick={() => form.set(field, undefined)}
>
  <X size={13} />
</button>
