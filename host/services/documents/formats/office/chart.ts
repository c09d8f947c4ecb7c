import { blocks } from "../markdown/lines.ts";
import { table } from "../markdown/table.ts";
import { CellFormats } from "../sheets/cell-format.ts";
import { attribute, child, elements, find, textIn, type XmlElement } from "../xml.ts";

/** Values by their place in a series. */
type Points = ReadonlyMap<number, string>;

interface Series {
  readonly name: string;
  readonly categories: Points;
  readonly values: Points;
}

/** A chart's titles, and the data that it was last drawn from. */
export function chartText(chart: XmlElement): string {
  const titles = find(chart, "title").map(words).filter(Boolean).join("; ");
  const series = find(chart, "ser", "series").map((each) => readSeries(each, chart));
  // Series with the same categories share a table.
  const groups = new Map<string, Series[]>();
  for (const each of series) {
    const key = JSON.stringify([...each.categories]);
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  return blocks([titles ? `[Chart: ${titles}]` : "[Chart]", ...[...groups.values()].map(seriesTable)]);
}

function readSeries(series: XmlElement, chart: XmlElement): Series {
  // The newer kinds of chart, such as waterfalls, keep their data apart from the series.
  const dataId = attribute(child(series, "dataId"), "val");
  const data = elements(child(chart, "chartData"), "data").find((each) => attribute(each, "id") === dataId) ?? series;
  return {
    name: words(child(series, "tx")),
    categories: points(find(data, "cat", "xVal", "strDim")[0]),
    values: points(find(data, "val", "yVal", "numDim")[0]),
  };
}

function points(source: XmlElement | undefined): Points {
  const show = new CellFormats(false).showFor(textIn(find(source, "formatCode")[0]));
  const found = new Map<number, string>();
  for (const point of find(source, "pt")) {
    const [index, text] = [Number(attribute(point, "idx")), textIn(point).trim()];
    const shown = child(source, "numRef") && text !== "" && Number.isFinite(Number(text)) ? show(Number(text)) : text;
    // Categories on several levels come from the innermost outwards.
    found.set(index, found.has(index) ? `${shown} / ${found.get(index)}` : shown);
  }
  return found;
}

function seriesTable(series: readonly Series[]): string {
  const indexes = new Set(series.flatMap(({ categories, values }) => [...categories.keys(), ...values.keys()]));
  const rows = [...indexes]
    .sort((a, b) => a - b)
    .map((index) => [
      series[0]?.categories.get(index) ?? String(index + 1),
      ...series.map(({ values }) => values.get(index) ?? ""),
    ]);
  return table([["", ...series.map(({ name }) => name)], ...rows].map((row) => row.map((text) => ({ text }))));
}

function words(element: XmlElement | undefined): string {
  const paragraphs = find(element, "p", "v").map((each) => (each.name === "v" ? [each] : find(each, "t")));
  return paragraphs
    .map((texts) => texts.map(textIn).join(""))
    .join(" ")
    .trim();
}
