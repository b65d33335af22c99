import type { Playground, PlaygroundFile } from './playground.ts';
import { LANGUAGES, type Language } from './source/language.ts';
import { z } from './zod.ts';

/** The examples in `kernels/examples`, as plain data. kernels/README.md describes the files. */

export const CONTENTS_FILE = 'gallery.json';

/** Levels, easiest first. Each lists its examples in order, with their topics. */
const contentsSchema = z.record(z.string(), z.record(z.string(), z.array(z.string())));

const dataFilesSchema = z.object({
  buffers: z.record(z.string(), z.object({ file: z.string().optional() })).default({}),
});

/** One example in one language. */
export interface Example {
  /** The same in each language, such as `matmul`. */
  name: string;
  /** The main source, such as `matmul.cu`. */
  file: string;
  language: Language;
  level: string;
  topics: string[];
  title: string;
  about: string;
  /** The launch as its file has it. */
  launchText: string;
  playground: Playground;
}

/** Every example in order of difficulty, from the files of the folder. Throws if one is incomplete. */
export function readGallery(folder: readonly PlaygroundFile[]): Example[] {
  const byName = new Map(folder.map((file) => [file.name, file]));
  const need = (name: string): PlaygroundFile => {
    const file = byName.get(name);
    if (!file) throw new Error(`The gallery needs a file called ${name}.`);
    return file;
  };
  const contents = contentsSchema.parse(JSON.parse(need(CONTENTS_FILE).text ?? ''));

  return Object.entries(contents).flatMap(([level, examples]) =>
    Object.entries(examples).flatMap(([name, topics]) => {
      const launchText = need(`${name}.launch.json`).text ?? '';
      const launch: unknown = JSON.parse(launchText);
      const data = dataFileNames(launch).map(need);
      const versions = (Object.keys(LANGUAGES) as Language[]).flatMap((language): Example[] => {
        const source = byName.get(name + LANGUAGES[language].extension);
        if (!source) return [];
        const { title, about } = headingOf(source);
        const playground = { files: [source, ...data], launch, title };
        const file = source.name;
        return [{ name, file, language, level, topics, title, about, launchText, playground }];
      });
      if (versions.length === 0) throw new Error(`The example ${name} has no source.`);
      return versions;
    }),
  );
}

function dataFileNames(launch: unknown): string[] {
  const buffers = Object.values(dataFilesSchema.parse(launch).buffers);
  return [...new Set(buffers.flatMap(({ file }) => file ?? []))];
}

function headingOf({ name, text = '' }: PlaygroundFile): { title: string; about: string } {
  const [, title, about] = /^\/\/ (.+?): (.+)\.$/m.exec(text.split('\n', 1)[0]!) ?? [];
  if (!title || !about) throw new Error(`${name} must start with "// Title: what it shows."`);
  return { title, about };
}
