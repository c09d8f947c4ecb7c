import { action, Empty } from "toolcell/guest/sdk";
import { addRule, Cell, Rule, read, selectionOrTable } from "toolcell/guest/sdk/services/sheet";
import { Changed } from "../written";

action({
  effects: ["external_write"],
  preview: [{ text: "Highlight the numbers that are far from the rest", translations: { zh: "突出显示异常值" } }],
  examples: [{ prompt: "Which of these numbers look odd?", arguments: {} }],
});

/** Highlight the numbers that lie far from the rest of their column, in the selection or the table around the active cell. */
export function run(_input: Empty): Changed {
  const rows = read(selectionOrTable()).rows;
  const outliers: string[] = [];
  for (let column = 0; rows.length > 0 && column < rows[0].length; column++) {
    const cells: Cell[] = [];
    for (let row = 0; row < rows.length; row++) if (rows[row][column].number) cells.push(rows[row][column]);
    if (cells.length < 4) continue;
    const sorted = cells.map<f64>((cell: Cell): f64 => cell.number!.value).sort();
    // Tukey's fences: one and a half times the range of the middle half, on either side of it.
    const lower = sorted[(sorted.length - 1) / 4];
    const upper = sorted[sorted.length - 1 - (sorted.length - 1) / 4];
    const low = lower - 1.5 * (upper - lower);
    const high = upper + 1.5 * (upper - lower);
    const before = outliers.length;
    for (let index = 0; index < cells.length; index++) {
      const value = cells[index].number!.value;
      if (value < low || value > high) outliers.push(cells[index].address);
    }
    if (outliers.length === before) continue;
    const numbers = selectionOrTable().cells(`${cells[0].address}:${cells[cells.length - 1].address}`);
    addRule(numbers, Rule.outside(low, high));
  }
  return { cells: outliers };
}
