import { DEFAULT_LIMITS } from '../../core/limits.ts';
import { clashingName, fileNameProblem } from '../../core/playground.ts';
import { largestWithoutData } from '../../core/protocol.ts';
import { decodeText } from '../../core/source/decode.ts';
import type { SourceFile } from '../../core/source/files.ts';
import { languageOfFile } from '../../core/source/language.ts';
import { formatBytes, messageOf } from '../../core/wording.ts';
import type { AppState } from './app.svelte.ts';

async function read(file: File): Promise<SourceFile> {
  const { name, size } = file;
  const problem = fileNameProblem(name);
  if (problem) throw new Error(`${problem}.`);
  if (size > largestWithoutData(DEFAULT_LIMITS))
    throw new Error(`${name} is ${formatBytes(size)}, too large for a source file.`);
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text.includes('\0')) throw new Error(`${name} is not a text file.`);
  return { name, text };
}

/** With a kernel among them, the files become a new playground. Others join the one that is open. */
export async function importFiles(app: AppState, chosen: readonly File[]): Promise<void> {
  const { workspace } = app;
  try {
    const files = await Promise.all(chosen.map(read));
    const [launch, ...moreLaunches] = files.filter(({ name }) => name.endsWith('.json'));
    if (moreLaunches.length > 0) throw new Error('A playground has one launch file.');
    const sources = files.filter((file) => file !== launch);
    const main = sources.find(({ name }) => languageOfFile(name));
    const clash = clashingName(
      [...(main ? [] : workspace.files), ...sources].map(({ name }) => name),
    );
    if (clash) throw new Error(`There is a file called ${clash} already.`);

    if (main) workspace.openNew([main, ...sources.filter((file) => file !== main)], launch?.text);
    else if (launch) workspace.openNew([...workspace.files, ...sources], launch.text);
    else for (const file of sources) workspace.addFile(file);
    app.notice = undefined;
  } catch (error) {
    app.notice = `Nothing was opened. ${messageOf(error)}`;
  }
}

export function chooseFiles(app: AppState): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => void importFiles(app, [...(input.files ?? [])]);
  input.click();
}

export function download(name: string, parts: Iterable<string | Uint8Array | Blob>): void {
  const href = URL.createObjectURL(new Blob([...parts] as BlobPart[]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
