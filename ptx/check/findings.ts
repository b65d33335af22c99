import {
  diagnostic,
  type Diagnostic,
  type Finding,
  type Place,
  type Severity,
} from '../../core/diagnostics.ts';
import { formatCount } from '../../core/wording.ts';
import type { Element } from './names.ts';

const MOST_FINDINGS = 100;

export type Side = Finding['sides'][number];

/** One mistake, as a check first sees it. */
export interface Draft {
  code: string;
  severity: Severity;
  place: Place;
  summary: string;
  advice: string;
  kernel: string;
  element?: Element | undefined;
  sides: Side[];
  /** Drafts with the same code and key are one finding, which the one of the highest rank describes. */
  key: string;
  rank?: number;
  /** Whether, once the run is over, another finding turns out to be its cause. */
  isExplained?(): boolean;
}

/** A check keeps this to count what is alike, which costs far less than another draft. */
export interface Tally {
  count: number;
}

export class Findings {
  private readonly all = new Map<string, Tally & { draft: Draft }>();

  /** The tally does not count this draft. */
  add(draft: Draft): Tally {
    const key = `${draft.code} ${draft.key}`;
    const entry = this.all.get(key) ?? { draft, count: 0 };
    if ((draft.rank ?? 0) > (entry.draft.rank ?? 0)) entry.draft = draft;
    this.all.set(key, entry);
    return entry;
  }

  diagnostics(): Diagnostic[] {
    const entries = [...this.all.values()].filter(({ draft }) => !draft.isExplained?.());
    const shown = entries
      .slice(0, MOST_FINDINGS)
      .map(({ draft, count }) => present(draft, count - 1));
    if (entries.length <= MOST_FINDINGS) return shown;
    const message = `These are the first ${MOST_FINDINGS} of ${formatCount(entries.length)} findings.`;
    return [...shown, diagnostic('note', 'more-findings', message)];
  }
}

function present(draft: Draft, more: number): Diagnostic {
  const { severity, code, summary, advice, kernel, element, sides } = draft;
  const count =
    more > 0 ? ` It happens ${more === 1 ? 'once more' : `${formatCount(more)} more times`}.` : '';
  const named = element && { variable: element.of.name, index: element.index };
  return {
    ...diagnostic(severity, code, `${summary} ${advice}${count}`, draft.place),
    finding: { summary, advice, more, kernel, ...named, sides },
  };
}

export const lineKey = ({ file, line }: Place): string => `${file}:${line}`;

/** As a message at `from` refers to another place. */
export function lineName({ file, line }: Place, from: Place): string {
  if (!line) return "a library's code";
  return file === from.file ? `line ${line}` : `${file}:${line}`;
}

export function relatedAt(place: Place, message: string): Diagnostic['related'] {
  const { file, line } = place;
  return file && line ? [{ file, line, message }] : [];
}
