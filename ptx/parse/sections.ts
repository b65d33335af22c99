import { parseInteger } from './operands.ts';
import { typeBytes, type Section } from './syntax.ts';
import type { Tokens } from './tokens.ts';

/** Assembles the `.b8` to `.b64` directives between a section's braces. */
export function parseSection(tokens: Tokens): Section {
  const bytes: number[] = [];
  const symbols = new Map<number, string>();
  const labels = new Map<string, number>();
  tokens.expect('{');
  while (!tokens.accept('}')) {
    if (tokens.is('word')) {
      labels.set(tokens.next(), bytes.length);
      tokens.expect(':');
      continue;
    }
    if (!/^\.b(?:8|16|32|64)$/.test(tokens.text)) throw tokens.unexpected('data, such as .b8');
    const width = typeBytes(tokens.next().slice(1));
    do {
      let value = 0n;
      if (tokens.is('word') || tokens.is('dotted')) {
        symbols.set(bytes.length, tokens.next());
        if (tokens.accept('+')) value = parseInteger(tokens);
        // A distance between labels is measured from the function's start, so the first names the place.
        else if (tokens.accept('-')) tokens.take('word', 'a label');
      } else value = parseInteger(tokens);
      for (let byte = 0; byte < width; byte++, value >>= 8n) bytes.push(Number(value & 0xffn));
    } while (tokens.accept(','));
  }
  return { bytes: Uint8Array.from(bytes), symbols, labels };
}
