<script lang="ts">
  import type { Triple } from '../../core/device.ts';
  import { formatSizes } from '../../core/wording.ts';
  import type { View } from '../../ptx/debugger/view-types.ts';
  import { getApp } from '../state/app.svelte.ts';
  import type { Session } from './session.svelte.ts';

  const { session, view }: { session: Session; view: View } = $props();
  const { launch, focus, bookmark } = $derived(view);
  const { debugging, runs } = getApp();
  /** A program's are known from its last run. */
  const launches = $derived(
    session.capture === undefined
      ? launch.count
      : Math.max(
          launch.first,
          runs.latest?.calls.findLast((call) => call.launch !== undefined)?.launch ?? 0,
        ) + 1,
  );
  const axesOf = (extents: Triple): number => extents.findLastIndex((each) => each > 1) + 1 || 1;

  /** Marks the field if it names nothing within the extents. */
  function flatIndexIn(input: HTMLInputElement, extents: Triple, base = 0): number | undefined {
    const parts = input.value.match(/[^\s,()]+/g) ?? [];
    const [x = NaN, y = 0, z = 0] = parts.map((part) => Number(part) - base);
    const fits = [x, y, z].every(
      (at, axis) => Number.isInteger(at) && at >= 0 && at < extents[axis]!,
    );
    const last = extents.slice(0, axesOf(extents)).map((extent) => extent - 1 + base);
    input.setCustomValidity(fits && parts.length <= 3 ? '' : `The last is ${last.join(', ')}.`);
    return input.reportValidity() ? x + extents[0] * (y + extents[1] * z) : undefined;
  }
</script>

{#snippet field(
  label: string,
  at: Triple,
  extents: Triple,
  base: number,
  go: (flat: number) => void,
)}
  {const axes = $derived(axesOf(extents))}
  <div>
    <label>
      {label}
      <input
        class="input mono"
        style:width="{extents.slice(0, axes).join(', ').length + 3}ch"
        value={at.slice(0, axes).join(', ')}
        oninput={({ currentTarget }) => currentTarget.setCustomValidity('')}
        onchange={({ currentTarget }) => {
          const flat = flatIndexIn(currentTarget, extents, base);
          if (flat !== undefined) go(flat);
        }}
      />
    </label>
    <span class="muted">of {formatSizes(extents.slice(0, axes))}</span>
  </div>
{/snippet}

{#if launches > 1}
  {@render field('Launch', [bookmark.launch + 1, 0, 0], [launches, 1, 1], 1, (index) =>
    debugging.go({ kind: 'launch', launch: index }),
  )}
{/if}
{@render field('Block', focus.block, launch.groups, 0, (block) =>
  session.move({ kind: 'focus', block, thread: bookmark.thread }),
)}
{@render field('Thread', focus.thread, launch.threads, 0, (thread) =>
  session.move({ kind: 'focus', block: bookmark.block, thread }),
)}

<style>
  div,
  label {
    display: flex;
    gap: 0.35rem;
    align-items: center;
  }

  input {
    height: 1.75rem;

    &:invalid {
      border-color: var(--error);
    }
  }

  span {
    margin-right: 0.6rem;
    white-space: nowrap;
  }
</style>
