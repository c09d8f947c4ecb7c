import { action } from "toolcell/guest/sdk";
import { readFormula } from "toolcell/guest/sdk/services/editor";
import { askJson } from "toolcell/guest/sdk/services/model";
import { activeCell, Entry, read, selectionOrTable, write } from "toolcell/guest/sdk/services/sheet";

class Input {
  /** What is wrong, or what the formula should do. @minLength 1 */
  prompt: string = "Fix the error";
}

class Fix {
  formula!: string;
  reason!: string;
}

action({
  effects: ["external_write"],
  preview: [
    {
      text: "Replace the active cell's formula with a corrected one",
      translations: { zh: "用更正后的公式替换活动单元格的公式" },
    },
  ],
  examples: [{ prompt: "Why is this #NAME? Fix it", arguments: {} }],
});

/** Correct the active cell's formula, in the light of the table around it. */
export function run(input: Input): Fix {
  const address = read(activeCell()).address;
  const form = 'Answer with JSON alone, with English function names: {"formula": "=…", "reason": "…"}.';
  const task = `${input.prompt}. The formula in ${address} is ${readFormula()}`;
  const fix = askJson<Fix>(`${form}\n${task}\nThe cells around it:\n${read(selectionOrTable()).describe()}`);
  write(activeCell(), [Entry.formula(address, fix.formula)]);
  return fix;
}
