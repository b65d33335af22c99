/** A number that starts a line, with the mark that a listing may put after it. */
const NUMBER = /^\s*(\d{1,5})(?![\d,]|\.\d)[.:|)]?/;
/** A listing may skip its blank lines. */
const LONGEST_STEP = 3;
const FEWEST = 3;
/** Of the lines that are not blank. A page may have wrapped the rest. */
const NUMBERED_SHARE = 0.75;

/** Undefined unless the text has a listing's numbers, before its lines or on lines of their own. */
export function withoutLineNumbers(text: string): string | undefined {
  const lines = text.split('\n');
  /** What follows the number, by the line's index. */
  const numbered = new Map<number, string>();
  let last: number | undefined;
  for (const [at, line] of lines.entries()) {
    const [prefix, digits] = NUMBER.exec(line) ?? [];
    const step = last === undefined ? 1 : Number(digits) - last;
    if (prefix === undefined || step < 1 || step > LONGEST_STEP) continue;
    numbered.set(at, line.slice(prefix.length));
    last = Number(digits);
  }
  if (numbered.size < FEWEST) return undefined;
  const code = [...numbered.values()].filter((rest) => rest.trim());
  if (code.length === 0) return lines.filter((_, at) => !numbered.has(at)).join('\n');
  if (numbered.size < lines.filter((line) => line.trim()).length * NUMBERED_SHARE) return undefined;
  const gap = code.reduce((least, rest) => Math.min(least, rest.search(/\S/)), Infinity);
  return lines.map((line, at) => numbered.get(at)?.slice(gap) ?? line).join('\n');
}
