import { blank } from '../source/scan.ts';

/** Spaces in place of comments. Unlike C's, WGSL's block comments nest, and it has no strings. */
export function withoutWgslComments(source: string): string {
  const [opening, inBlock] = [/\/\/[^\n]*|\/\*/g, /\/\*|\*\/|$/g];
  let [code, copied] = ['', 0];
  for (let found; (found = opening.exec(source));) {
    inBlock.lastIndex = opening.lastIndex;
    for (let depth = Number(found[0] === '/*'); depth > 0;)
      depth += inBlock.exec(source)![0] === '/*' ? 1 : -1;
    code += source.slice(copied, found.index) + blank(source.slice(found.index, inBlock.lastIndex));
    copied = opening.lastIndex = inBlock.lastIndex;
  }
  return code + source.slice(copied);
}
