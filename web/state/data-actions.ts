import { filesNamedIn, hasDataExtension } from '../../core/data/files.ts';
import { RunFailure } from '../../core/diagnostics.ts';
import { bindFile, unbindFile } from '../../core/launch/bind-file.ts';
import type { Launch } from '../../core/launch/schema.ts';
import { listNames } from '../../core/wording.ts';
import type { AppState } from './app.svelte.ts';

/** What the form, a file's tab and the command list do with data files. */

export function isImageName(name: string): boolean {
  return /\.(?:png|jpe?g)$/i.test(name);
}

/** Undefined while there is no launch, or it is not valid. */
function launchOf({ workspace: { launch } }: AppState): Launch | undefined {
  return launch instanceof RunFailure ? undefined : launch;
}

export function bufferNames(app: AppState): string[] {
  return Object.keys(launchOf(app)?.buffers ?? {});
}

/** Those that were added, and those that were typed into the editor. */
export function dataFileNames({ workspace }: AppState): string[] {
  const typed = workspace.files.filter(({ name }) => hasDataExtension(name));
  return [...workspace.data, ...typed].map(({ name }) => name);
}

export function buffersFilledFrom(app: AppState, file: string): string[] {
  const named = [...filesNamedIn(launchOf(app))];
  return named.filter(([, each]) => each === file).map(([buffer]) => buffer);
}

/** With no file, the buffer goes back to a fill. */
export function fillFrom(app: AppState, buffer: string, file: string | undefined): void {
  const launch = launchOf(app);
  if (!launch || !bufferNames(app).includes(buffer)) return;
  app.workspace.setLaunch(
    file === undefined
      ? unbindFile(launch, buffer, app.previews.of(buffer)?.measures)
      : bindFile(launch, buffer, file, isImageName(file)),
  );
}

export function deleteDataFile(app: AppState, file: string): void {
  const users = buffersFilledFrom(app, file);
  const use = users.length > 0 ? ` It fills ${listNames(users)}.` : '';
  if (!confirm(`Remove ${file} from this playground?${use}`)) return;
  for (const buffer of users) fillFrom(app, buffer, undefined);
  app.workspace.removeData(file);
}
