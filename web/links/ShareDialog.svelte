<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { RunFailure } from '../../core/diagnostics.ts';
  import { LONGEST_NOTES, LONGEST_TITLE, type Link } from '../../core/links/link.ts';
  import { compilesToPtx } from '../../core/source/language.ts';
  import { targetsFor } from '../../core/standalone/targets.ts';
  import { formatBytes, formatCount, messageOf } from '../../core/wording.ts';
  import { exportCommand } from '../program/commands.ts';
  import { getApp } from '../state/app.svelte.ts';
  import { IS_STATIC, selfContainedAddress, storedAddress } from './address.ts';
  import CopyField from './CopyField.svelte';
  import QrCode from './QrCode.svelte';
  import { resultToShare, storeLink } from './share.ts';

  const FORMS = { link: 'Link', qr: 'QR code', embed: 'Embed', fragment: 'Self-contained' };
  /** Past this, some chat programs and mail readers cut an address. */
  const SAFE_LENGTH = 2000;

  const app = getApp();
  const { workspace, links } = app;
  // The reader should see the view that the author chose.
  untrack(() => app.pictures.pin());
  const result = untrack(() => resultToShare(app));
  // Fixed here, so that a link made again with a title is not a fork of the one without.
  const parent = untrack(() => links.parent);

  let form: keyof typeof FORMS = $state(IS_STATIC ? 'fragment' : 'link');
  let withResult = $state(result !== undefined);
  // A parent would give back a file that was taken out on purpose.
  let withParent = $state(untrack(() => links.edits.every(({ after }) => after !== undefined)));
  let link: Link | undefined = $state.raw();
  let isStoring = $state(false);
  let problem = $state('');
  /** The launch is not JSON, so no kind of link can hold it. */
  let isUnreadable = $state(false);
  let storedAs = $state('');

  const position = untrack(() => app.debugging.query);
  let withPosition = $state(true);
  const query = $derived(position && withPosition ? position : '');
  const details = $derived(
    JSON.stringify([workspace.title, workspace.notes, withResult, withParent]),
  );
  const isCurrent = $derived(link !== undefined && storedAs === details);
  const address = $derived(link && isCurrent ? storedAddress(link.id) + query : '');
  const frame = $derived(
    link && isCurrent
      ? `<iframe src="${storedAddress(link.id, 'embed')}" title="Lanewise" width="100%" height="560" style="border: 0"></iframe>`
      : '',
  );
  const selfContained = $derived.by(async () => {
    void [workspace.title, workspace.notes, query];
    if (form !== 'fragment') return '';
    await workspace.dataLoaded();
    return (await selfContainedAddress(workspace.playground())).replace('#', () => `${query}#`);
  });

  async function store(event?: SubmitEvent): Promise<void> {
    event?.preventDefault();
    if (IS_STATIC || isStoring) return;
    const sent = details;
    [isStoring, problem] = [true, ''];
    try {
      link = await storeLink(app, withParent ? parent : undefined, withResult ? result : undefined);
      storedAs = sent;
    } catch (error) {
      [problem, isUnreadable] = [messageOf(error), error instanceof RunFailure];
    }
    isStoring = false;
  }

  function exportInstead(): void {
    if (workspace.dialect) exportCommand(app).perform();
    else app.dialog = { kind: 'export', target: targetsFor(workspace.language)[0]! };
  }

  // A link cannot be taken back, so data files go only when the author has seen that they will.
  onMount(() => {
    if (workspace.data.length === 0 || links.shown) void store();
  });
</script>

<div class="share">
  {#if !IS_STATIC}
    <div class="forms" role="group" aria-label="Kind of link">
      {#each Object.keys(FORMS) as (keyof typeof FORMS)[] as each (each)}
        <button class="button small" aria-pressed={form === each} onclick={() => (form = each)}>
          {FORMS[each]}
        </button>
      {/each}
      <button class="button small" onclick={exportInstead}>Export…</button>
    </div>
  {/if}

  <div class="made" aria-live="polite">
    {#if form === 'fragment'}
      {#await selfContained}
        <CopyField label="Self-contained link" value="" isMain />
      {:then value}
        <CopyField label="Self-contained link" {value} isMain />
        <p class="muted">
          The address holds the whole playground, so nothing is stored. It has no result and no
          compiled code.
          {#if value.length > SAFE_LENGTH}At {formatCount(value.length)} characters, some chat programs
            will cut it.{/if}
        </p>
      {:catch error}
        <p class="problem" role="alert">{messageOf(error)}</p>
      {/await}
    {:else if problem}
      <p class="problem" role="alert">{problem}</p>
      <p hidden={isUnreadable}>
        <button class="link" onclick={() => store()}>Try again</button>, or
        <button class="link" onclick={() => (form = 'fragment')}>
          make a self-contained link
        </button>, which needs no storage.
      </p>
    {:else if !isCurrent && !isStoring}
      <p class="muted">
        {link
          ? 'A link never changes, so these details need a new one.'
          : 'Anyone with the address will be able to read the data files.'}
      </p>
    {:else if form === 'embed'}
      <CopyField label="HTML to embed" value={frame} isMain />
      <p class="muted">
        A compact frame for a blog or a course page.
        {workspace.dialect
          ? 'It shows the program and its result, but cannot run it.'
          : "It runs in the reader's browser."}
      </p>
    {:else}
      <CopyField label="Link" value={address} isMain />
      {#if form === 'qr' && address}
        <div class="qr"><QrCode text={address} /></div>
      {:else if link && address}
        <p class="muted">
          Anyone with the address can open it, and it never changes.
          {#if link.hasCode}It runs on the simulator in their browser.{:else if workspace.dialect}Running
            it needs the right to run code on this server.{:else if compilesToPtx(link.files[0]!.name)}It
            has no compiled code, so running it needs a server that compiles it.{/if}
        </p>
      {/if}
    {/if}
    {#if /^(?:localhost|127\.|\[::1\])/.test(location.hostname) && !IS_STATIC}
      <p class="callout">
        This address works only on your own computer. For other people, start the server with
        <code>--host 0.0.0.0</code>, and put the network address that it prints in place of {location.hostname}.
      </p>
    {/if}
  </div>

  <form onsubmit={store}>
    <label>
      Title
      <input
        class="input"
        maxlength={LONGEST_TITLE}
        placeholder={workspace.files[0]!.name}
        value={workspace.title}
        oninput={(event) => workspace.setTitle(event.currentTarget.value)}
      />
    </label>
    <label>
      Notes
      <textarea
        class="input"
        rows="4"
        maxlength={LONGEST_NOTES}
        placeholder="What should the reader look at? Markdown works."
        value={workspace.notes}
        oninput={(event) => workspace.setNotes(event.currentTarget.value)}></textarea>
    </label>
    {#if workspace.data.length > 0}
      <p>
        Data files: {workspace.data
          .map(({ name, size }) => `${name} (${formatBytes(size)})`)
          .join(', ')}
      </p>
    {/if}
    {#if position && form !== 'embed'}
      <label>
        <input type="checkbox" bind:checked={withPosition} /> Open at this thread and moment in the debugger
      </label>
    {/if}
    {#if form !== 'fragment'}
      {#if parent}
        <label>
          <input type="checkbox" bind:checked={withParent} /> Let readers open the link that this is a
          fork of
        </label>
      {/if}
      <div class="last">
        <label class={{ muted: !result }}>
          <input type="checkbox" disabled={!result} bind:checked={withResult} />
          {result
            ? 'Include the result, with its device and compiler'
            : 'Run it first to include a result'}
        </label>
        <button
          class={['button', isCurrent || isStoring ? 'outlined' : 'primary']}
          disabled={isCurrent || isStoring}
        >
          {link ? 'Update the link' : 'Make the link'}
        </button>
      </div>
    {/if}
  </form>
</div>

<style>
  .share,
  form,
  .made {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.6rem;
  }

  .share {
    grid-auto-rows: max-content;
    padding: 0 1rem 1rem;
    overflow: auto;
  }

  .forms {
    display: flex;
    flex-wrap: wrap;
    gap: 0.25rem;
  }

  .made {
    align-content: start;
    min-height: 5.5rem;
  }

  .qr {
    display: grid;
    gap: 0.4rem;
    justify-items: center;
  }

  form {
    padding-top: 0.75rem;
    border-top: 1px solid var(--line);
  }

  textarea {
    display: block;
    height: auto;
    padding: 0.35rem 0.45rem;
    resize: vertical;
  }

  .last {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
    align-items: center;
    justify-content: space-between;
  }

  [type='checkbox'] {
    accent-color: var(--accent);
  }

  .problem {
    color: var(--error);
  }
</style>
