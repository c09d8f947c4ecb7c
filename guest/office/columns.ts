import { invalidParameters } from "toolcell/guest/sdk";
import { Cell, Cells } from "toolcell/guest/sdk/services/sheet";

/** The number of a table's column, from 1, by its heading or else its letter. */
export function columnOf(table: Cells, name: string): i32 {
  if (table.rows.length === 0) throw invalidParameters(`${table.address} holds no table. Select one first.`);
  const sought = name.trim().toLowerCase();
  const header = table.rows[0];
  for (let index = 0; index < header.length; index++) {
    if (header[index].text.trim().toLowerCase() === sought) return index + 1;
  }
  for (let index = 0; index < header.length; index++) {
    if (lettersOf(header[index].address).toLowerCase() === sought) return index + 1;
  }
  const headings = header.map<string>((cell: Cell): string => cell.text).join(", ");
  throw invalidParameters(`${table.address} has no column "${name}". Its headings are: ${headings}.`);
}

function lettersOf(address: string): string {
  let end = 0;
  while (address.charCodeAt(end) >= "A".charCodeAt(0)) end++;
  return address.slice(0, end);
}
