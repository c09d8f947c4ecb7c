import { action, Empty } from "toolcell/guest/sdk";
import { Block, insert, selectionOrTable } from "toolcell/guest/sdk/services/sheet";

class Input {
  /** @enum bar barStacked horizontalBar lineNormal area pie doughnut scatter */
  type: string = "bar";
  /** @maxLength 255 */
  title: string = "";
}

action({
  effects: ["external_write"],
  preview: [{ text: "Add a chart of these cells", translations: { zh: "为这些单元格添加图表" } }],
  examples: [{ prompt: "Chart these sales as a line", arguments: { type: "lineNormal", title: "Sales" } }],
});

/** Add a chart of the selected cells, or else of the table around the active cell. */
export function run(input: Input): Empty {
  insert(selectionOrTable(), Block.chart(input.type, input.title));
  return {};
}
