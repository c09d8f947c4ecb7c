// A1 notation, which every spreadsheet uses. Rows and columns count from 1.

export function columnNumber(name: string): number {
  return [...name.toUpperCase()].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

export function columnName(number: number): string {
  return number === 0 ? "" : columnName(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26));
}

/** The first cell of a range such as `Costs!B2:C9`. Undefined if it starts with none. */
export function firstCell(range: string): { readonly row: number; readonly column: number } | undefined {
  const [, column, row] = /^([a-z]{0,3})(\d{0,9})(?::[a-z]{0,3}\d*)?$/i.exec(cellsOf(range)) ?? [];
  return column || row ? { row: Number(row || 1), column: column ? columnNumber(column) : 1 } : undefined;
}

/** The cells that rows of values cover. A single cell is only where they start. */
export function coveredRange(range: string, rows: readonly unknown[]): string {
  const first = firstCell(range);
  const width = rows.reduce<number>((most, row) => Math.max(most, Array.isArray(row) ? row.length : 0), 0);
  if (!first || width === 0 || !/^[a-z]+\d+$/i.test(cellsOf(range))) return range;
  return width === 1 && rows.length === 1
    ? range
    : `${range}:${columnName(first.column + width - 1)}${first.row + rows.length - 1}`;
}

function cellsOf(range: string): string {
  return range.slice(range.lastIndexOf("!") + 1);
}
