// A string that is not closed still matches, so that its line is never scanned twice.
const COMMENT_OR_LITERAL =
  /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|"[^"\\\n]*(?:\\[^][^"\\\n]*)*("|)|'(?:[^'\\\n]|\\[^]){1,8}'/g;

export const blank = (text: string): string =>
  text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));

/** Spaces in place of comments, so that offsets and lines stay as they were. */
export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (part) => (part.startsWith('/') ? blank(part) : part));
}

/** Spaces in place of comments, strings and character literals. */
export function codeOnly(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (part, closer) => (closer === '' ? part : blank(part)));
}
