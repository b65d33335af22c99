<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';

  const { what, onclick }: { what: string; onclick: () => void } = $props();
</script>

<button class="button small" aria-label="Add a {what}" {onclick}><Plus size={13} />{what}</button>
