/**
 * Tutorials disagree on which of M, N and K is the inner size, and on whether x counts rows or
 * columns. So a matrix product's shapes are read from how the kernel indexes its buffers.
 */

export interface MatrixProduct {
  /** Of each of the three buffers, rows first. */
  shapes: Map<string, [string, string]>;
  /** The sizes that the grid covers, x first. */
  extents: [string, string];
}

/** `buffer[row * width + column]`, with its terms and factors in any order. */
interface Access {
  buffer: string;
  row: string;
  width: string;
  /** The names in the rest of the index. */
  column: string[];
  isStore: boolean;
}

const INDEXING = /\b(\w+)\s*\[([^;[\]]{1,200})\](\s*\+?=(?!=))?/g;
const PRODUCT = /(\b\w+|\([^()]*\))\s*\*\s*(\w+|\([^()]*\))/g;

/** Undefined for any kernel that is not plainly a product of two matrices into a third. */
export function findMatrixProduct(
  code: string,
  buffers: readonly string[],
  sizes: readonly string[],
): MatrixProduct | undefined {
  if (buffers.length !== 3 || sizes.length !== 3) return undefined;
  const accesses = accessesIn(code, sizes).filter(({ buffer }) => buffers.includes(buffer));
  const result = accesses.find(({ isStore }) => isStore);
  if (result?.column.length !== 1) return undefined;
  const column = result.column[0]!;
  const inputs = accesses.filter(({ buffer }) => buffer !== result.buffer);
  const left = inputs.find(({ row, width }) => row === result.row && width !== result.width);
  const right = inputs.find((each) => each.width === result.width && each.column.includes(column));
  if (!left || !right || left.buffer === right.buffer) return undefined;

  const axes = [result.row, column].map((name) => axisOf(name, code)).join('');
  if (axes !== 'yx' && axes !== 'xy') return undefined;
  const [inner, columns] = [left.width, result.width];
  const rows = sizes.find((size) => size !== inner && size !== columns)!;
  return {
    shapes: new Map([
      [left.buffer, [rows, inner]],
      [right.buffer, [inner, columns]],
      [result.buffer, [rows, columns]],
    ]),
    extents: axes === 'yx' ? [columns, rows] : [rows, columns],
  };
}

function accessesIn(code: string, sizes: readonly string[]): Access[] {
  return [...code.matchAll(INDEXING)].flatMap(([, buffer = '', index = '', store]) =>
    [...index.matchAll(PRODUCT)].flatMap(([term, a = '', b = '']) => {
      const [row, width] = sizes.includes(a) ? [b, a] : [a, b];
      if (!sizes.includes(width)) return [];
      const column = index.replace(term, '').match(/\w+/g) ?? [];
      return [{ buffer, row, width, column, isStore: store !== undefined }];
    }),
  );
}

/** The grid's axis that a variable is worked out from, if it is one alone. */
function axisOf(variable: string, code: string): 'x' | 'y' | undefined {
  if (!/^\w+$/.test(variable)) return undefined;
  const value = new RegExp(`\\b${variable}\\s*=(?!=)([^;,]{1,200})`).exec(code)?.[1] ?? '';
  const [usesX, usesY] = [/\.x\b|_id\s*\(\s*0/, /\.y\b|_id\s*\(\s*1/].map((use) => use.test(value));
  if (usesX === usesY) return undefined;
  return usesX ? 'x' : 'y';
}
