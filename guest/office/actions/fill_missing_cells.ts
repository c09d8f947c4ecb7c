import { action, Json } from "toolcell/guest/sdk";
import { askJson } from "toolcell/guest/sdk/services/model";
import { Cell, Entry, Format, format, read, selectionOrTable, write } from "toolcell/guest/sdk/services/sheet";
import { Changed } from "../written";

class Input {
  /** How to find the values. @minLength 1 */
  prompt: string = "Infer each from the other cells, and leave out any that you cannot";
}

class Values {
  values!: Map<string, Json>;
}

action({
  effects: ["external_write"],
  preview: [
    { text: "Fill the empty cells with values from your model", translations: { zh: "用模型给出的值填充空单元格" } },
  ],
  examples: [{ prompt: "Fill in the gaps in this table", arguments: {} }],
});

/** Fill the empty cells of the selection, or else of the table around the active cell, and tint them for checking. */
export function run(input: Input): Changed {
  const table = read(selectionOrTable());
  const cells = table.rows.flat().filter((cell: Cell): bool => cell.value === "" && cell.formula === null);
  const empty = cells.map<string>((cell: Cell): string => cell.address);
  if (empty.length === 0) return { cells: [] };
  const form = 'Answer with JSON alone: {"values": {"B3": "…"}}.';
  const task = `Give values for the empty cells ${empty.join(", ")}. ${input.prompt}`;
  const values = askJson<Values>(`${form}\n${task}:\n${table.describe()}`).values;
  const filled: string[] = [];
  const entries: Entry[] = [];
  for (let index = 0; index < empty.length; index++) {
    const value = values.has(empty[index]) ? values.get(empty[index]).toString() : "";
    if (value === "" || value === "null") continue;
    filled.push(empty[index]);
    entries.push(Entry.value(empty[index], value));
  }
  if (entries.length > 0) write(selectionOrTable(), entries);
  format(selectionOrTable(), new Format().fill("#DDEBF7"), filled);
  return { cells: filled };
}
