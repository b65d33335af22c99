/**
 * The qualified name in a mangled symbol, without its template arguments and parameters:
 * `_ZN5blurs3boxEPf` is `blurs::box`. A name that is not mangled comes back as it is.
 */
export function qualifiedName(symbol: string): string {
  const prefix = /^_Z(N?)/.exec(symbol);
  if (!prefix) return symbol;
  const parts: string[] = [];
  let rest = symbol.slice(prefix[0].length);
  do {
    const length = /^L?(\d+)/.exec(rest);
    if (!length) break;
    const end = length[0].length + Number(length[1]);
    parts.push(rest.slice(length[0].length, end));
    rest = rest.slice(end);
  } while (prefix[1]);
  const named = parts.filter((part) => !/^(?:_GLOBAL__N_|_INTERNAL_)/.test(part));
  return named.join('::') || symbol;
}
