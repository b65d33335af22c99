<script lang="ts">
  import { getApp } from '../state/app.svelte.ts';
  import { loadExamples } from '../state/examples.ts';
  import CommandList from './CommandList.svelte';
  import { examplesToOpen, thingsToOpen } from './things-to-open.ts';

  const { close }: { close: () => void } = $props();
  const app = getApp();

  let groups = $state.raw(thingsToOpen(app));
  void loadExamples(app).then((all) => (groups = [...groups, ...examplesToOpen(app, all)]));
</script>

<CommandList {groups} {close} />
