import { LANGUAGES, type Language } from '../../core/source/language.ts';
import type { AppState } from '../state/app.svelte.ts';
import { savedDrafts } from '../state/drafts.ts';
import { EXAMPLES } from '../state/examples.ts';
import { chooseFiles } from '../state/import-files.ts';
import type { CommandGroups } from './commands.ts';

export function thingsToOpen(app: AppState): CommandGroups {
  const { workspace } = app;
  workspace.save();
  const drafts = savedDrafts().map((saved) => ({
    label: [
      saved.draft.files[0]!.name,
      ...(saved.draft.kernels ?? []).map(({ name }) => name),
    ].join(' · '),
    detail: new Date(saved.draft.savedAt).toLocaleString(undefined, {
      dateStyle: 'medium',
      timeStyle: 'short',
    }),
    perform: () => workspace.open(saved),
  }));
  const languages = Object.keys(LANGUAGES) as Language[];
  const blank = languages.map((language) => ({
    label: `Empty ${LANGUAGES[language].label} file`,
    perform: () =>
      workspace.openNew([{ name: `kernel${LANGUAGES[language].extension}`, text: '' }]),
  }));
  const examples = languages
    .toSorted((a, b) => Number(b === workspace.language) - Number(a === workspace.language))
    .map((language): CommandGroups[number] => [
      `${LANGUAGES[language].label} examples`,
      EXAMPLES.filter((example) => example.language === language).map((example) => ({
        label: example.title,
        detail: example.about,
        perform: () => workspace.open(example),
      })),
    ]);
  return [
    ...examples,
    ['New', [...blank, { label: 'Files from this computer', perform: () => chooseFiles(app) }]],
    ['Your drafts', drafts],
  ];
}
