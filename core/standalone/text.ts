/** Lays out generated code, and keeps what users wrote from becoming part of it. */

const WIDTH = 100;

/** A string literal that C++, Python and a page's script all read alike. For names, not for sources. */
export function quoted(name: string): string {
  return JSON.stringify(name);
}

/** Lines with no control characters, and none that reverse the text around them. */
function plainLines(text: string): string[] {
  const lines = text.split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/);
  return lines.map((line) => line.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, ' ').trimEnd());
}

export function commented(marker: '//' | '#', text: string): string[] {
  return plainLines(text).map((line) => {
    // In C++ these would carry the comment into the next line.
    const continues = marker === '//' && /(?:\\|\?\?\/)$/.test(line);
    return `${marker} ${line}${continues ? ' //' : ''}`.trimEnd();
  });
}

export function withFinalNewline(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}

export function asHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function asCppString(source: string): string {
  let tag = 'CL';
  for (let count = 2; source.includes(`)${tag}"`); count++) tag = `CL${count}`;
  return `R"${tag}(${source})${tag}"`;
}

/** `source` ends in a newline. */
export function asPythonString(source: string): string {
  if (!source.includes('"""')) return `r"""${source}"""`;
  return `"""${source.replace(/["\\]/g, '\\$&')}"""`;
}

/** A page's parser ends a script at `</script`, and treats `<!--` in one specially. */
export function asScriptString(source: string): string {
  return `\`${source.replace(/[`\\]|\$(?=\{)|(?<=<)[/!]/g, '\\$&')}\``;
}

export function shellWord(word: string): string {
  return /^[\w.=+/:,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function indented(lines: readonly string[], indent: string): string[] {
  return lines.map((line) => (line === '' ? line : indent + line));
}

/** On one line where that fits, or else with the items indented below, as many to a line as fit. */
export function wrapped(open: string, items: readonly string[], close: string): string[] {
  const room = WIDTH - 8;
  const line = open + items.join(', ') + close;
  if (line.length <= room || items.length === 0) return [line];
  const rows = [''];
  items.forEach((item, index) => {
    const piece = item + (index < items.length - 1 ? ',' : close);
    const row = rows.pop()!;
    if (row !== '' && row.length + piece.length >= room - 4) rows.push(row, piece);
    else rows.push(row === '' ? piece : `${row} ${piece}`);
  });
  return [open, ...indented(rows, '    ')];
}

/**
 * Breaks a long call that has no strings in it, at the spaces that are inside the fewest brackets.
 * Its bracket opens at `from`, and Python allows no break before that.
 */
export function folded(call: string, from: number): string[] {
  const room = WIDTH - 8;
  const lines: string[] = [];
  let [start, depth] = [0, 0];
  let breaks: { at: number; cost: number }[] = [];
  for (let at = from; at < call.length; at++) {
    const character = call.charAt(at);
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth--;
    const place = /^(?:[,{:>] |. [-+?:&|*/<>=!%])/.exec(call.slice(at - 1, at + 2))?.[0];
    if (place && !call.startsWith('=>', at + 1)) {
      breaks.push({ at, cost: 2 * depth + Number(/[*/%]$/.test(place)) });
    }
    if (at - start < room - (lines.length > 0 ? 4 : 0) || breaks.length === 0) continue;
    const late = breaks.filter((each) => each.at - start > room / 3);
    const best = (late.length > 0 ? late : breaks).reduce((a, b) => (b.cost <= a.cost ? b : a));
    lines.push(call.slice(start, best.at));
    start = best.at + 1;
    breaks = breaks.filter((each) => each.at > best.at);
  }
  const all = [...lines, call.slice(start)];
  return all.map((line, index) => (index > 0 ? `    ${line}` : line));
}

/** The groups that are not empty, with a blank line between them. */
export function paragraphs(...groups: (readonly string[])[]): string[] {
  return groups
    .filter((group) => group.length > 0)
    .flatMap((group, index) => (index > 0 ? ['', ...group] : group));
}

export function wordsIn(code: string): Set<string> {
  return new Set(code.match(/[\p{L}_][\p{L}\p{N}_]*/gu));
}

/** Helper code by the name that it defines. Each may use those before it. */
export type Support = Record<string, string>;

/** The helpers that `code` needs, so that an export carries no others. */
export function supportFor(support: Support, code: string): string[] {
  const words = wordsIn(code);
  const needed = Object.entries(support)
    .reverse()
    .filter(([name, helper]) => {
      if (!words.has(name)) return false;
      for (const word of wordsIn(helper.replace(/(?:\/\/|# |""").*|"[^"\n]*"/g, '')))
        words.add(word);
      return true;
    });
  return needed.reverse().map(([, helper]) => helper.trim());
}
