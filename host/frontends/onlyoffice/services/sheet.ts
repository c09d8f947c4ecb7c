// The services of a spreadsheet.
import { z } from "zod";
import { CallError } from "../../../core/common/failure.ts";
import { addressOf, areaOf, contains } from "../cell-address.ts";
import { type Area, type Cell, type Grid, MAX_CELLS } from "../document.ts";
import {
  arrangement,
  blocks,
  cellEntries,
  cellFormat,
  rule,
  type SheetTarget,
  sheetBlock,
  sheetTarget as target,
  text,
} from "../schemas.ts";
import { type Draft, outsideScope } from "./draft.ts";
import { invalidCall, notFound, service } from "./service.ts";

const CELL = ["cell"] as const;
/** Functions that fetch, link, run code or ask a model, any of which could carry a workbook's content out. */
const OUTSIDE_FUNCTION = /\b(WEBSERVICE|IMPORT\w+|HYPERLINK|IMAGE|RTD|AI|CALL|REGISTER\.ID)\s*\(/i;
/** A reference to another file, or to a program through DDE. */
const OUTSIDE_REFERENCE = /\][\p{L}\p{N}_. ]*!|\|/u;

/** The cells that the target's scope had when the call started. The whole workbook is read only on demand. */
function pinnedGrid({ snapshot }: Draft<"cell">, { at, activeCell }: SheetTarget): Grid | undefined {
  if (activeCell) return snapshot.activeCell;
  return at === "document" ? undefined : at === "selection" ? snapshot.selection : snapshot.surroundings;
}

function areaIn(outer: Area, address: string): Area {
  const area = areaOf(outer.sheet, address) ?? notFound(`"${address}" is not an address such as B2 or A1:C9.`);
  return contains(outer, area) ? area : outsideScope(`${address} is outside ${addressOf(outer)}`);
}

/** Finds a target's cells, and has the call's changes depend on those of its scope staying as they were. */
function locate(draft: Draft<"cell">, target: SheetTarget): Area {
  const pinned = pinnedGrid(draft, draft.allow(target));
  const sheet = target.sheet ?? draft.snapshot.selection.area.sheet;
  if (pinned && sheet !== pinned.area.sheet) outsideScope(`"${sheet}" is another sheet`);
  if (pinned) expect(draft, pinned);
  const outer = pinned?.area ?? (areaOf(sheet, "A:XFD") as Area);
  return target.address === undefined ? outer : areaIn(outer, target.address);
}

function expect(draft: Draft<"cell">, { area, rows }: Grid): void {
  const known = draft.changes.some((change) => change.kind === "expect" && change.rows === rows);
  if (rows && !known) draft.add({ kind: "expect", area, rows });
}

async function read(draft: Draft<"cell">, target: SheetTarget): Promise<object> {
  const area = locate(draft, target);
  const grid = pinnedGrid(draft, target) ?? (await draft.readCells(area));
  if (!grid.rows) {
    throw new CallError(
      "output_too_large",
      "too_many_cells",
      `That is more than ${MAX_CELLS} cells. Take fewer at once.`,
    );
  }
  expect(draft, grid);
  const { top, left } = grid.area;
  const describe = ({ value, ...cell }: Cell, row: number, column: number): object => ({
    ...cell,
    value,
    address: addressOf({ ...area, top: row, bottom: row, left: column, right: column }),
    number: /^-?[\d.]+(e[+-]?\d+)?$/i.test(value) && Number.isFinite(Number(value)) ? Number(value) : undefined,
  });
  const rows = grid.rows
    .slice(area.top - top, area.bottom - top + 1)
    .map((cells) => cells.slice(area.left - left, area.right - left + 1))
    .map((cells, row) => cells.map((cell, column) => describe(cell, area.top + row, area.left + column)));
  return { sheet: area.sheet, address: addressOf(area), rows };
}

export const SHEET_SERVICES = {
  "sheet.read": service(CELL, "reads", z.strictObject({ target }), (draft, { target }) => read(draft, target)),

  "sheet.write": service(CELL, "writes", z.strictObject({ target, cells: cellEntries }), (draft, { target, cells }) => {
    const outer = locate(draft, target);
    const seen = draft.changes.filter(({ kind }) => kind === "expect");
    for (const cell of cells) {
      const area = areaIn(outer, cell.address);
      if (area.top !== area.bottom || area.left !== area.right) invalidCall(`${cell.address} is more than one cell.`);
      const typed = "formula" in cell ? checkFormula(cell.formula) : asValue(cell.value);
      draft.add({ kind: "write", area, typed, mayReplace: seen.some((known) => contains(known.area, area)) });
    }
  }),

  "sheet.annotate": service(CELL, "writes", z.strictObject({ target, text }), (draft, { target, text }) =>
    draft.addText(JSON.stringify(target), { kind: "comment", area: locate(draft, target), text }),
  ),

  "sheet.insert": service(CELL, "writes", z.strictObject({ target, blocks: blocks(sheetBlock) }), (draft, params) =>
    draft.add({ kind: "insert", area: locate(draft, params.target), blocks: draft.withImages(params.blocks) }),
  ),

  "sheet.format": service(
    CELL,
    "writes",
    z.strictObject({ target, addresses: z.array(z.string().max(30)).max(MAX_CELLS).optional(), format: cellFormat }),
    (draft, { target, addresses, format }) => {
      const outer = locate(draft, target);
      for (const area of addresses?.map((address) => areaIn(outer, address)) ?? [outer]) {
        draft.add({ kind: "format", area, format });
      }
    },
  ),

  "sheet.rules": service(CELL, "writes", z.strictObject({ target, rule }), (draft, { target, rule }) =>
    draft.add({ kind: "rule", area: locate(draft, target), rule }),
  ),

  "sheet.arrange": service(
    CELL,
    "writes",
    z.strictObject({ target, arrangement }),
    (draft, { target, arrangement }) => {
      const area = locate(draft, target);
      const columns = [
        ...("keys" in arrangement ? arrangement.keys.map(({ column }) => column) : []),
        ...("rows" in arrangement ? arrangement.rows : []),
        ...("column" in arrangement ? [arrangement.column] : []),
      ];
      const missing = columns.find((column) => column > area.right - area.left + 1);
      if (missing) notFound(`${addressOf(area)} has no column ${missing}.`);
      draft.add({ kind: "arrange", area, arrangement });
    },
  ),
};

function checkFormula(formula: string): string {
  // Quoted text refers to nothing, and a quoted sheet name to no file unless it has a bracket or a slash.
  const code = formula.replace(/"[^"]*"|'[^']*'/g, (quoted) => (/^'.*[[\\/]/s.test(quoted) ? "|" : "_"));
  if (!OUTSIDE_FUNCTION.test(formula) && !OUTSIDE_REFERENCE.test(code)) return formula;
  throw new CallError(
    "input",
    "formula_not_allowed",
    "A tool cannot write a formula that reaches outside the workbook.",
  );
}

/** What to type for a value. An apostrophe keeps text that starts like a formula from becoming one. */
function asValue(value: string): string {
  return /^\s*[=+@-]/.test(value) && !/^[+-][\d.,]+%?$/.test(value) ? `'${value}` : value;
}
