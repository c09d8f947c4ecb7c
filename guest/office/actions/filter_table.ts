import { action, Empty } from "toolcell/guest/sdk";
import { Filter, filter, read, selectionOrTable } from "toolcell/guest/sdk/services/sheet";
import { columnOf } from "../columns";

class Input {
  /** The column's heading or letter. @minLength 1 */
  column!: string;
  /** Such as "=Paris", ">100" or "<>closed". @minLength 1 @maxLength 255 */
  condition!: string;
}

action({
  effects: ["external_write"],
  preview: [
    {
      text: "Show only the rows where {column} is {condition}",
      translations: { zh: "仅显示 {column} 符合 {condition} 的行" },
    },
  ],
  examples: [{ prompt: "Show only sales over 100", arguments: { column: "Sales", condition: ">100" } }],
});

/** Show only the rows that meet a condition, in the selection or the table around the active cell. */
export function run(input: Input): Empty {
  const column = columnOf(read(selectionOrTable()), input.column);
  filter(selectionOrTable(), Filter.conditions(column, [input.condition]));
  return {};
}
