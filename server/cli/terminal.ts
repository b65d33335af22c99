import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

function styled(style: Style): (text: string) => string {
  const inColour = process.stdout.isTTY && process.stderr.isTTY && process.stdout.hasColors();
  return (text) => (inColour ? styleText(style, text) : text);
}

export const bold = styled('bold');
export const dim = styled('dim');
export const red = styled('red');
export const green = styled('green');
export const yellow = styled('yellow');

/** Text from a kernel or a source file must not be able to drive the terminal. */
export function inert(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Rows with their columns lined up. */
export function table(rows: readonly string[][], indent = ''): string {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const line = (row: string[]): string =>
    row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  ');
  return rows.map((row) => indent + line(row).trimEnd()).join('\n');
}
