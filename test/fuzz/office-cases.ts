// Calls of the editor tools with replies that fit them. No guess makes a table that has the column to sort by.
const cell = (value, row) => ({
  address: `A${row + 1}`,
  text: `${value}`,
  value: `${value}`,
  ...(typeof value === "number" && { number: value }),
});
const table = { sheet: "T", address: "A1:A7", rows: ["Sales", 1, 2, 3, 4, 900, ""].map((v, row) => [cell(v, row)]) };
const answer = { values: { A7: "5" }, rows: [["a"], ["b"]] };

const replies = {
  "sheet.read": table,
  "text.read": { text: "a b" },
  "model.ask": { text: JSON.stringify(answer), done: true },
};

export const OFFICE_CASES = Object.entries({
  fill_missing_cells: {},
  filter_table: { column: "Sales", condition: ">1" },
  sort_table: { column: "Sales" },
  highlight_outliers: {},
  summarize_as_table: {},
}).map(([action, params]) => ({ tool: `office.${action}`, params, replies }));
