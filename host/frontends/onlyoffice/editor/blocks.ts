// What the three editors share in making tables, charts and pictures, and in setting a font.
import type { CellFormat, TextBlock } from "../schemas.ts";
import type { Chart, DrawingApi, Table } from "./api.ts";
import { refuse } from "./refusal.ts";

declare const Api: DrawingApi;

export const EMUS_PER_MILLIMETRE = 36_000;
/** The second of the editor's chart styles, which colours each series differently. */
export const CHART_STYLE = 2;

/** A block's width and height in EMUs. */
export function sizeOf({ width = 150, height = 90 }: { width?: number; height?: number }): [number, number] {
  return [width * EMUS_PER_MILLIMETRE, height * EMUS_PER_MILLIMETRE];
}

export function rgbOf(color: string): [number, number, number] {
  const part = (at: number): number => Number.parseInt(color.slice(at, at + 2), 16);
  return [part(1), part(3), part(5)];
}

/** The first row is a header. */
export function createTable(rows: readonly (readonly string[])[]): Table {
  const table = Api.CreateTable(rows[0]?.length ?? 0, rows.length);
  rows.forEach((row, index) => {
    row.forEach((text, column) => {
      const run = table.GetRow(index)?.GetCell(column).GetContent()?.GetElement(0)?.AddText(text);
      if (index === 0) run?.SetBold(true);
    });
  });
  return table;
}

export function createChart(block: Extract<TextBlock, { kind: "chart" }>): Chart {
  const { type, series, categories, title } = block;
  const [values, names] = [series.map(({ values }) => values), series.map(({ name }) => name)];
  return titled(Api.CreateChart(type, values, names, categories, ...sizeOf(block), CHART_STYLE), title);
}

export function titled(chart: Chart | null, title: string | undefined): Chart {
  if (!chart) refuse("it cannot draw that chart");
  if (title) chart.SetTitle(title, 14);
  return chart;
}

/** Calls the setter of each property that `format` has. */
export function setAll<Format extends Pick<CellFormat, "bold">>(
  format: Format,
  setters: { [Name in keyof Format]-?: (value: NonNullable<Format[Name]>) => unknown },
): void {
  for (const name of Object.keys(format) as (keyof Format)[]) {
    // A setter gives null for what is protected.
    if (setters[name](format[name] as never) === null) refuse("that part of the document is protected");
  }
}
