// The spreadsheet that is open in ONLYOFFICE. A call never reads its own changes. They are made when it has succeeded,
// as one undo step.
import { Box, Empty, Json, malformedReply, service } from "../index";
import { Block, Data, documentScope, Format, membersOf, Params, put, surroundingsScope, useScope } from "./office-data";

export { Block, Format } from "./office-data";

export class Cell {
  address!: string;
  /** As the sheet shows it. */
  text!: string;
  /** Without its number format. */
  value!: string;
  number: Box<f64> | null = null;
  formula: string | null = null;
}

export class Cells {
  sheet!: string;
  address!: string;
  rows!: Cell[][];

  /** For a prompt: a line for each row, such as `A2: Ann | B2: 60 (=C2*2)`. */
  describe(): string {
    return this.rows.map<string>((row: Cell[]): string => row.map<string>(describeCell).join(" | ")).join("\n");
  }
}

function describeCell(cell: Cell, _column: i32, _row: Cell[]): string {
  const formula = cell.formula;
  return formula ? `${cell.address}: ${cell.text} (${formula})` : `${cell.address}: ${cell.text}`;
}

const reading = service<Map<string, Json>, Cells>("sheet.read");
const writing = service<Map<string, Json>, Empty>("sheet.write");
const annotating = service<Map<string, Json>, Empty>("sheet.annotate");
const inserting = service<Map<string, Json>, Empty>("sheet.insert");
const formatting = service<Map<string, Json>, Empty>("sheet.format");
const ruling = service<Map<string, Json>, Empty>("sheet.rules");
const arranging = service<Map<string, Json>, Empty>("sheet.arrange");

/** Some cells. Its methods narrow it. */
export class Target extends Data {
  with<T>(name: string, value: T): Target {
    return put<Target, T>(this, name, value);
  }

  /** Such as "B2", "A1:C9" or "B:B". */
  cells(address: string): Target {
    return this.with("address", address);
  }
}

export function selection(): Target {
  return new Target().with("at", "selection");
}

export function activeCell(): Target {
  return selection().with("activeCell", true);
}

/** The selection or, if that is one cell, the table of filled cells around it. */
export function selectionOrTable(): Target {
  useScope(surroundingsScope);
  return new Target().with("at", "surroundings");
}

/** The sheet of that name, or else the one that was active. */
export function wholeSheet(name: string | null = null): Target {
  useScope(documentScope);
  const target = new Target().with("at", "document");
  return name ? target.with<string>("sheet", name) : target;
}

function about(target: Target): Params {
  return new Params().with("target", target.members);
}

/** The rows that it gives are all equally long. */
export function read(target: Target): Cells {
  const cells = reading.call(about(target).members);
  for (let row = 0; row < cells.rows.length; row++) {
    if (cells.rows[row].length !== cells.rows[0].length) throw malformedReply("its rows differ in length.");
  }
  return cells;
}

/** What to put in one cell. */
export class Entry extends Data {
  with<T>(name: string, value: T): Entry {
    return put<Entry, T>(this, name, value);
  }

  /** As if it were typed, so "12" is a number, but never a formula. An apostrophe in front keeps it text. */
  static value(address: string, value: string): Entry {
    return new Entry().with("address", address).with("value", value);
  }

  /** One that reaches outside the workbook is refused. */
  static formula(address: string, formula: string): Entry {
    return new Entry().with("address", address).with("formula", formula);
  }
}

/** Each entry must be inside the target. In a whole sheet, it replaces only what the call has read. */
export function write(target: Target, entries: Entry[]): void {
  writing.call(about(target).with("cells", membersOf(entries)).members);
}

/** Comments on the target's first cell, or replies to its comment. More text goes on in the same place. */
export function comment(target: Target, text: string): void {
  annotating.call(about(target).with("text", text).members);
}

/** Puts a chart of the target, or an image, to the right of it. */
export function insert(target: Target, block: Block): void {
  inserting.call(about(target).with("blocks", [block.members]).members);
}

/** Formats the target, or only the `addresses` inside it. */
export function format(target: Target, look: Format, addresses: string[] | null = null): void {
  const params = about(target).with("format", look.members);
  formatting.call((addresses ? params.with<string[]>("addresses", addresses) : params).members);
}

/** Conditional formatting. One that picks cells fills them light red, unless it is given a `fill` or a `color`. */
export class Rule extends Data {
  with<T>(name: string, value: T): Rule {
    return put<Rule, T>(this, name, value);
  }

  /** `operator` is one of > >= < <= = <> */
  static compare(operator: string, value: string): Rule {
    return rule("compare").with("operator", operator).with("value", value);
  }

  static between(low: f64, high: f64): Rule {
    return rule("between").with("low", low).with("high", high).with("outside", false);
  }

  /** Numbers below `low` or above `high`. */
  static outside(low: f64, high: f64): Rule {
    return Rule.between(low, high).with("outside", true);
  }

  static top(count: i32, bottom: bool = false, percent: bool = false): Rule {
    return rule("top").with("count", count).with("bottom", bottom).with("percent", percent);
  }

  /** Above the average, by at least so many standard deviations. */
  static average(below: bool = false, deviations: i32 = 0): Rule {
    return rule("average").with("below", below).with("deviations", deviations);
  }

  static duplicates(unique: bool = false): Rule {
    return rule("duplicates").with("unique", unique);
  }

  /** Two or three colours, from the lowest value to the highest. */
  static colorScale(colors: string[]): Rule {
    return rule("color_scale").with("colors", colors);
  }

  static dataBars(color: string, hideValue: bool = false): Rule {
    return rule("data_bars").with("color", color).with("hideValue", hideValue);
  }

  /** `set` is such as "3Arrows", "3TrafficLights1" or "5Quarters". */
  static icons(set: string, reverse: bool = false, hideValue: bool = false): Rule {
    return rule("icons").with("set", set).with("reverse", reverse).with("hideValue", hideValue);
  }

  fill(color: string): Rule {
    return this.with("fill", color);
  }

  color(color: string): Rule {
    return this.with("color", color);
  }
}

function rule(kind: string): Rule {
  return new Rule().with("kind", kind);
}

export function addRule(target: Target, added: Rule): void {
  ruling.call(about(target).with("rule", added.members).members);
}

export function clearRules(target: Target): void {
  addRule(target, rule("clear"));
}

/** Here and below, columns count from 1 within the target. */
export class SortKey {
  column!: i32;
  descending!: bool;
}

/** Which rows to show, by one column. */
export class Filter extends Data {
  with<T>(name: string, value: T): Filter {
    return put<Filter, T>(this, name, value);
  }

  static values(column: i32, values: string[]): Filter {
    return filterOf("filter_values", column).with("values", values);
  }

  /** One or two, such as ">=10", "<>closed" or "=A*". */
  static conditions(column: i32, conditions: string[], any: bool = false): Filter {
    return filterOf("filter_conditions", column).with("conditions", conditions).with("any", any);
  }

  static top(column: i32, count: i32, bottom: bool = false, percent: bool = false): Filter {
    return filterOf("filter_top", column).with("count", count).with("bottom", bottom).with("percent", percent);
  }

  static color(column: i32, color: string, font: bool = false): Filter {
    return filterOf("filter_color", column).with("color", color).with("font", font);
  }

  /** Shows every row again. */
  static off(): Filter {
    return new Filter().with("kind", "filter_off");
  }
}

function filterOf(kind: string, column: i32): Filter {
  return new Filter().with("kind", kind).with("column", column);
}

function arrange(target: Target, arrangement: Map<string, Json>): void {
  arranging.call(about(target).with("arrangement", arrangement).members);
}

/** By up to three keys. The target must have all the columns of its table. */
export function sort(target: Target, keys: SortKey[], header: bool = true): void {
  arrange(target, new Params().with("kind", "sort").with("keys", keys).with("header", header).members);
}

export function filter(target: Target, by: Filter): void {
  arrange(target, by.members);
}

/** Makes a pivot table on a new sheet. `total` is "Sum", "Count", "Average", "Min" or "Max". */
export function pivot(target: Target, rows: i32[], column: i32, total: string = "Sum"): void {
  arrange(
    target,
    new Params().with("kind", "pivot").with("rows", rows).with("column", column).with("function", total).members,
  );
}
