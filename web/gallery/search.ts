import type { Example } from '../../core/gallery.ts';
import { LANGUAGES, type Language } from '../../core/source/language.ts';
import { codeOnly } from '../../core/source/scan.ts';

export interface Match {
  example: Example;
  /** The title or the file's name has every word. */
  isNamed: boolean;
  /** The names in its source that account for words that its description lacks. */
  identifiers: string[];
}

export type Shelves = [heading: string, matches: Match[]][];

/**
 * The examples that have every word, likeliest first; with no words, all of them by level.
 * Each comes once: in `language` if that version matches, and otherwise in another.
 */
export function searchGallery(
  examples: readonly Example[],
  search: string,
  language: Language,
): Shelves {
  const words = wordsOf(search);
  const best = new Map<string, Match>();
  for (const example of examples) {
    const match = matchOf(example, words);
    if (match && (example.language === language || !best.has(example.name)))
      best.set(example.name, match);
  }
  const matches = [...best.values()];
  if (words.length === 0) {
    const levels = [...new Set(examples.map(({ level }) => level))];
    return levels.map((level) => [level, matches.filter(({ example }) => example.level === level)]);
  }

  const rank = ({ example, isNamed }: Match): number =>
    [example.name, example.file].includes(search.trim().toLowerCase()) ? 2 : Number(isNamed);
  matches.sort((a, b) => rank(b) - rank(a));
  const shelves: Shelves = [
    ['Matches', matches.filter(({ identifiers }) => identifiers.length === 0)],
    ['Found in the code', matches.filter(({ identifiers }) => identifiers.length > 0)],
  ];
  return shelves.filter(([, shelf]) => shelf.length > 0);
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The words that start no word of these texts. */
function missingFrom(texts: readonly string[], words: readonly string[]): string[] {
  const present = texts.flatMap(wordsOf);
  return words.filter((word) => !present.some((each) => each.startsWith(word)));
}

function matchOf(example: Example, words: readonly string[]): Match | undefined {
  const { title, about, topics, file, language, playground } = example;
  const unnamed = missingFrom([title, file], words);
  const undescribed = missingFrom([about, ...topics, LANGUAGES[language].label], unnamed);
  const names = codeOnly(playground.files[0]!.text ?? '').match(/\b[A-Za-z_]\w*/g) ?? [];
  const found = undescribed.map((word) => names.find((name) => name.toLowerCase().includes(word)));
  if (!found.every((name) => name !== undefined)) return undefined;
  return { example, isNamed: unnamed.length === 0, identifiers: [...new Set(found)] };
}
