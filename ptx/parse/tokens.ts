import { PtxError, type Position } from './syntax.ts';

export type TokenKind = 'word' | 'dotted' | 'number' | 'string' | 'punctuation' | 'end';

const WORD = /[A-Za-z_$%][\w$]*/y;
const DOTTED = /\.[\w$]+(?:::\w+)*/y;
const NUMBER = /0[xXfFdD][\da-fA-F]+U?|0[bB][01]+U?|\d+(?:\.\d*)?(?:[eE][+-]?\d+)?U?/y;
const STRING = /"[^"\n]*"/y;
const PUNCTUATION = ',;:{}[]()<>+-=@!|';
const DEEPEST_NESTING = 100;

/** A cursor over PTX text with one token of lookahead. */
export class Tokens {
  kind: TokenKind = 'end';
  text = '';
  private start = 0;
  private line = 1;
  private lineStart = 0;
  private depth = 0;

  constructor(private readonly source: string) {
    this.next();
  }

  get at(): Position {
    return { line: this.line, column: this.start - this.lineStart + 1 };
  }

  /** Moves on, and gives the token that was current. */
  next(): string {
    const passed = this.text;
    this.start += passed.length;
    this.skipBlanks();
    const character = this.source[this.start];
    if (character === undefined) this.set('end', '');
    else if (PUNCTUATION.includes(character)) this.set('punctuation', character);
    else if (character === '.') this.match('dotted', DOTTED);
    else if (character === '"') this.match('string', STRING);
    else if (character >= '0' && character <= '9') this.match('number', NUMBER);
    else this.match('word', WORD);
    return passed;
  }

  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  accept(text: string): boolean {
    if (this.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}"`);
  }

  take(kind: TokenKind, called: string): string {
    if (this.kind !== kind) throw this.unexpected(called);
    return this.next();
  }

  /** Items with commas between, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item());
    while (this.accept(','));
    if (!this.accept(close)) throw this.unexpected(`"," or "${close}"`);
    return items;
  }

  /** Runs a rule that may recurse, without letting the text overflow the stack. */
  nested<T>(rule: () => T): T {
    if (++this.depth > DEEPEST_NESTING) throw new PtxError('this nests too deeply', this.at);
    const result = rule();
    this.depth--;
    return result;
  }

  unexpected(wanted: string): PtxError {
    const found = this.kind === 'end' ? 'the end of the file' : `"${this.text.slice(0, 40)}"`;
    return new PtxError(`expected ${wanted}, but found ${found}`, this.at);
  }

  private set(kind: TokenKind, text: string): void {
    this.kind = kind;
    this.text = text;
  }

  private match(kind: TokenKind, pattern: RegExp): void {
    pattern.lastIndex = this.start;
    if (!pattern.test(this.source)) {
      throw new PtxError(`${JSON.stringify(this.source[this.start])} cannot stand here`, this.at);
    }
    this.set(kind, this.source.slice(this.start, pattern.lastIndex));
  }

  private skipBlanks(): void {
    const { source } = this;
    for (;;) {
      const character = source[this.start];
      if (character === ' ' || character === '\t' || character === '\r') this.start++;
      else if (character === '\n') this.skipTo(this.start + 1);
      else if (character !== '/') return;
      else if (source[this.start + 1] === '/') {
        const end = source.indexOf('\n', this.start);
        this.start = end < 0 ? source.length : end;
      } else if (source[this.start + 1] === '*') {
        const end = source.indexOf('*/', this.start + 2);
        if (end < 0) throw new PtxError('this comment is never closed', this.at);
        this.skipTo(end + 2);
      } else return;
    }
  }

  private skipTo(end: number): void {
    for (; this.start < end; this.start++) {
      if (this.source[this.start] !== '\n') continue;
      this.line++;
      this.lineStart = this.start + 1;
    }
  }
}
