// A change of cells, as a line for each: its address, what it holds, and what it will.
import { columnName, firstCell } from "../common/cells.ts";
import { isJsonObject, type Json } from "../common/json.ts";
import { printable } from "../common/text.ts";
import type { CellsDefinition } from "../model/resource-format.ts";
import { select } from "../resources/selector.ts";
import type { Diff } from "./diff.ts";
import { counted, quote } from "./words.ts";

const MAX_LINES = 30;

/** `before` holds a value for each row of the range. It is undefined if they could not be read. */
export function cellsDiff(
  format: CellsDefinition,
  range: string,
  before: readonly Json[] | undefined,
  after: Json,
): Diff {
  const first = firstCell(range) ?? { row: 1, column: 1 };
  const changes = rowsOf(after).flatMap((row, down) => {
    const oldRow = before?.[down];
    const oldCells = isJsonObject(oldRow) ? select(format.cell, oldRow) : [];
    return row.flatMap((value, across) => {
      const cell = oldCells[across];
      const [old = ""] = isJsonObject(cell) ? select(format.text, cell) : [];
      const address = columnName(first.column + across) + (first.row + down);
      return value === null || (before && old === "" && value === "") ? [] : [{ address, old, value }];
    });
  });
  const lines = changes
    .slice(0, MAX_LINES)
    .map(({ address, old, value }) => `${address}: ${before ? cellWords(old) : "(unknown)"} → ${cellWords(value)}`);
  const rest = changes.slice(MAX_LINES);
  const filled = rest.filter(({ old }) => old !== "").length;
  if (rest.length > 0) lines.push(`… and ${counted(rest.length, "more cell")}, ${filled} of which are not empty now`);
  return { lines, warning: before ? undefined : "The present cells could not be read, so what goes is not shown." };
}

/** Rows that replace nothing. */
export function rowsDiff(added: Json): Diff {
  const rows = rowsOf(added);
  const lines = rows.slice(0, MAX_LINES).map((row) => `+ ${row.map(cellWords).join(", ")}`);
  if (rows.length > MAX_LINES) lines.push(`… and ${counted(rows.length - MAX_LINES, "more row")}`);
  return { lines, warning: undefined };
}

function rowsOf(values: Json): Json[][] {
  return (Array.isArray(values) ? values : [values]).map((row) => (Array.isArray(row) ? row : [row]));
}

/** A formula is shown whole, since its end may be what sends data away. */
function cellWords(value: Json): string {
  if (value === "" || value === null) return "(empty)";
  return typeof value === "string" && !/^\s*[=+-]/.test(value) ? quote(value) : printable(JSON.stringify(value));
}
