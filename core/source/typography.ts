import { diagnostic, type Diagnostic, type Severity } from '../diagnostics.ts';
import { positionAt, type SourceFile } from './files.ts';
import { codeOnly } from './scan.ts';

/** Characters that slides, PDFs and web pages put in place of the ones a compiler wants. */
const LOOKALIKES: [characters: string, called: string, replacement: string][] = [
  ['“”„‟″', 'a curly quote', '"'],
  ['‘’‚‛′', 'a curly quote', "'"],
  ['\u00a0\u2007\u202f', 'a no-break space', ' '],
  ['\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u3000', 'a typographic space', ' '],
  ['\u00ad\u200b\u2060\ufeff', 'an invisible character', ''],
  ['‐‑‒–−', 'a typographic dash', '-'],
  ['—', 'a long dash', '--'],
  ['×∗', 'a multiplication sign', '*'],
  ['…', 'an ellipsis', '...'],
  ['≤', 'a maths sign', '<='],
  ['≥', 'a maths sign', '>='],
  ['≠', 'a maths sign', '!='],
  ['ﬁ', 'a ligature', 'fi'],
  ['ﬂ', 'a ligature', 'fl'],
  ['；', 'a full-width semicolon', ';'],
  ['，', 'a full-width comma', ','],
];
const ANY_LOOKALIKE = new RegExp(`[${LOOKALIKES.map(([characters]) => characters).join('')}]`, 'g');
const MOST_REPORTED = 20;

export const PASTED_CHARACTER = 'pasted-character';

export interface Lookalike {
  offset: number;
  called: string;
  replacement: string;
}

/** Those in comments and proper strings do no harm and are left out. */
export function findLookalikes(text: string): Lookalike[] {
  return [...codeOnly(text).matchAll(ANY_LOOKALIKE)].map(({ 0: character, index }) => {
    const [, called, replacement] = LOOKALIKES.find(([known]) => known.includes(character))!;
    return { offset: index, called, replacement };
  });
}

export function describeLookalikes(file: SourceFile, severity: Severity): Diagnostic[] {
  const found = findLookalikes(file.text).slice(0, MOST_REPORTED);
  return found.map(({ offset, called, replacement }) => {
    const code = file.text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, '0');
    const plain = replacement === ' ' ? 'a plain space' : replacement;
    const advice = replacement === '' ? 'Delete it.' : `Replace it with ${plain}`;
    const message = `This is ${called} (U+${code}), as pasted from slides or a web page. ${advice}`;
    return diagnostic(severity, PASTED_CHARACTER, message, {
      file: file.name,
      ...positionAt(file.text, offset),
    });
  });
}

export function withPlainCharacters(text: string): string {
  let plain = '';
  let copied = 0;
  for (const { offset, replacement } of findLookalikes(text)) {
    plain += text.slice(copied, offset) + replacement;
    copied = offset + 1;
  }
  return plain + text.slice(copied);
}
