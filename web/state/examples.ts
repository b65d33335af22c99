import { languageOfFile, type Language } from '../../core/source/language.ts';
import { newDraft, type Draft } from './drafts.ts';

export interface Example {
  key: string;
  title: string;
  about: string;
  language: Language;
  draft: Draft;
}

const ORDER = ['saxpy', 'reduce', 'matmul', 'scan'];

const TEXTS = import.meta.glob<string>('../../kernels/examples/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** An example's first line is `// Title: what it shows.` */
export const EXAMPLES: Example[] = Object.entries(TEXTS)
  .flatMap(([path, text]): Example[] => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    const language = languageOfFile(name);
    if (!language) return [];
    const [, title = name, about = ''] = /^\/\/ (.*?): (.*)\./.exec(text) ?? [];
    const launch = TEXTS[path.replace(/\.\w+$/, '.launch.json')] ?? '';
    const files = [{ name, text }];
    const draft = newDraft(files, launch);
    return [{ key: `example.${name}`, title, about, language, draft }];
  })
  .sort((a, b) => rank(a) - rank(b));

function rank({ key }: Example): number {
  const index = ORDER.indexOf(key.split('.')[1] ?? '');
  return index < 0 ? ORDER.length : index;
}

export function firstExample(language: Language): Example {
  return EXAMPLES.find((example) => example.language === language)!;
}
