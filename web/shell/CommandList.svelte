<script lang="ts">
  import { Command } from 'bits-ui';
  import { shortcut, type CommandGroups } from './commands.ts';

  const { groups, close }: { groups: CommandGroups; close: () => void } = $props();

  function matches(_value: string, search: string, keywords: string[] = []): number {
    const text = keywords.join(' ').toLowerCase();
    return Number(
      search
        .toLowerCase()
        .split(' ')
        .every((word) => text.includes(word)),
    );
  }
</script>

<div class="commands">
  <Command.Root loop filter={matches} vimBindings={false} label="Search">
    <Command.Input class="input" placeholder="Type to search" />
    <Command.List aria-label="Choices" tabindex={0}>
      <Command.Viewport>
        <Command.Empty>Nothing matches.</Command.Empty>
        {#each groups.filter(([, commands]) => commands.length > 0) as [heading, commands] (heading)}
          <Command.Group value={heading}>
            <Command.GroupHeading>{heading}</Command.GroupHeading>
            <Command.GroupItems>
              {#each commands as { label, detail = '', keywords = [], key, perform }, index (index)}
                <Command.Item
                  value="{heading} {index}"
                  keywords={[heading, label, detail, ...keywords]}
                  onSelect={() => {
                    close();
                    perform();
                  }}
                >
                  <span>{label}</span>
                  <span class="detail muted">{detail}</span>
                  {#if key}<kbd>{shortcut(key)}</kbd>{/if}
                </Command.Item>
              {/each}
            </Command.GroupItems>
          </Command.Group>
        {/each}
      </Command.Viewport>
    </Command.List>
  </Command.Root>
</div>

<style>
  .commands {
    display: contents;
  }

  .detail {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .commands :global {
    [data-command-root] {
      display: flex;
      flex-direction: column;
      min-height: 0;
      outline: none;
    }

    [data-command-input] {
      flex: none;
      width: auto;
      height: 2.25rem;
      margin: 0 1rem 0.25rem;
    }

    [data-command-list] {
      padding: 0 0.5rem 0.5rem;
      overflow: auto;
    }

    [data-command-group-heading],
    [data-command-empty] {
      padding: 0.7rem 0.5rem 0.2rem;
      color: var(--muted);
      font-size: 0.85rem;
      font-weight: 600;
    }

    [data-command-item] {
      display: flex;
      gap: 0.75rem;
      align-items: center;
      padding: 0.4rem 0.5rem;
      border-radius: 6px;
      white-space: nowrap;
      cursor: pointer;

      &[data-selected] {
        background: var(--hover);
      }
    }
  }
</style>
