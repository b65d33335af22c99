import type { Workspace } from './workspace.svelte.ts';

/** Saves the open work before something else is opened. Where it cannot be saved, asks first. */
export function mayLeave(workspace: Workspace): boolean {
  workspace.save();
  const wouldBeLost = workspace.saveFailed && workspace.key.startsWith('draft.');
  return !wouldBeLost || confirm('This browser could not store your work. Leave it, and lose it?');
}
