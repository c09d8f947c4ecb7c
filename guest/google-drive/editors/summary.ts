// Totals over a Sheet's rows.
import { Box, invalidParameters, Json, parse } from "toolcell/guest/sdk";
import { foldCase } from "../text";

/** How far down the headers are looked for, since a title may stand above them. */
const MAX_HEADER_ROW: i32 = 20;

export class Summary {
  /** The value of `group_by`. */
  group: string | null = null;
  column!: string;
  /** How many numbers it holds. */
  count: i32 = 0;
  sum: f64 = 0;
  mean: Box<f64> | null = null;
  min: Box<f64> | null = null;
  max: Box<f64> | null = null;
  /** How many cells hold something else, and were left out. */
  not_numbers: Box<i32> | null = null;

  add(cell: string): void {
    const number = numberIn(cell);
    const others = this.not_numbers;
    if (!number) {
      if (cell !== "") this.not_numbers = new Box(others ? others.value + 1 : 1);
      return;
    }
    const least = this.min;
    const most = this.max;
    if (!least || number.value < least.value) this.min = number;
    if (!most || number.value > most.value) this.max = number;
    this.sum += number.value;
    this.count++;
  }

  close(): void {
    this.sum = rounded(this.sum);
    if (this.count > 0) this.mean = new Box(rounded(this.sum / this.count));
  }
}

/** Hides the noise of adding binary fractions, past the 13th digit. */
function rounded(value: f64): f64 {
  let scale: f64 = 1;
  while (scale < 1e22 && abs(value * scale) < 1e12) scale *= 10;
  return scale > 1 ? nearest(value * scale) / scale : value;
}

/** A cell's text, or "" past the row's end. */
export function cellAt(cells: Json[], column: i32): string {
  return column < cells.length ? cells[column].toString().trim() : "";
}

/** A number that is stored as text counts too, unless a leading zero makes it a code. */
export function numberIn(cell: string): Box<f64> | null {
  let at = cell.startsWith("-") ? 1 : 0;
  const first = at;
  at = digitsEnd(cell, at);
  if (at === first || (at > first + 1 && cell.charAt(first) === "0")) return null;
  if (cell.charAt(at) === "." && digitsEnd(cell, at + 1) > at + 1) at = digitsEnd(cell, at + 1);
  const power = "+-".includes(cell.charAt(at + 1)) ? at + 2 : at + 1;
  const digits = digitsEnd(cell, power) - power;
  if (foldCase(cell.charAt(at)) === "e" && digits > 0 && digits < 3) at = power + digits;
  return at === cell.length && at < 100 ? new Box(parse<f64>(cell)) : null;
}

function digitsEnd(text: string, at: i32): i32 {
  while (<u32>(text.charCodeAt(at) - 0x30) < 10) at++;
  return at;
}

/** Whether a row is labelled as a total, which would count the others twice. */
export function isTotalRow(cells: Json[]): bool {
  let label = "";
  for (let column = 0; label === "" && column < cells.length; column++) label = foldCase(cellAt(cells, column));
  return ["total", "totals", "subtotal", "grand total", "sum"].includes(
    label.endsWith(":") ? label.slice(0, -1) : label,
  );
}

export class Headers {
  constructor(
    readonly row: i32,
    private cells: Json[],
  ) {}

  /** -1 if there is none. */
  columnOf(name: string): i32 {
    let found = -1;
    for (let column = 0; column < this.cells.length; column++) {
      if (foldCase(cellAt(this.cells, column)) !== foldCase(name.trim())) continue;
      if (found >= 0) throw invalidParameters(`Two columns have the header "${name}". Use read_cells.`);
      found = column;
    }
    return found;
  }
}

/** The first row that has all these headers. */
export function findHeaders(rows: Json[], names: string[]): Headers {
  let widest: Json[] = [];
  for (let row = 0; row < min(rows.length, MAX_HEADER_ROW); row++) {
    const cells = rows[row].as<Json[]>();
    const headers = new Headers(row, cells);
    let known = 0;
    while (known < names.length && headers.columnOf(names[known]) >= 0) known++;
    if (known === names.length) return headers;
    if (cells.length > widest.length) widest = cells;
  }
  const present = widest.map<string>((cell: Json): string => cell.toString());
  throw invalidParameters(`No row has all those headers. The tab has: ${present.join(", ")}`);
}
