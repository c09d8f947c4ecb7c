import { Lines } from "./lines.ts";

const MAX_SPAN = 1000;
/** Edges this close, in twentieths of a point, are one line of the grid. */
const EDGE_TOLERANCE = 30;

/** What stands in the places that a merged cell covers, to tell them from empty cells. */
export const MERGED_LEFT: string = "←";
export const MERGED_UP: string = "↑";

export interface Cell {
  readonly text: string;
  readonly columns?: number | undefined;
  /** The rows below then have no cell of their own in that place. */
  readonly rows?: number | undefined;
}

export function table(rows: readonly (readonly Cell[])[]): string {
  const lines = new Lines();
  const coveredUntilRow: number[] = [];
  let head: string[] = [];
  let width = 0;
  for (const [index, cells] of rows.filter((row) => row.length > 0).entries()) {
    const texts: string[] = [];
    const passCovered = (): void => {
      while ((coveredUntilRow[texts.length] ?? 0) > index) texts.push(MERGED_UP);
    };
    for (const cell of cells) {
      passCovered();
      for (let column = 0; column < Math.min(Math.max(cell.columns || 1, 1), MAX_SPAN); column++) {
        coveredUntilRow[texts.length] = index + (cell.rows || 1);
        texts.push(column === 0 ? cell.text.replaceAll("|", "\\|").replace(/\n+/g, "<br>") : MERGED_LEFT);
      }
    }
    passCovered();
    width = Math.max(width, texts.length);
    if (index === 0) head = texts;
    else lines.add(line(texts));
  }
  if (width === 0) return "";
  // Markdown drops the cells of a row that is longer than the first.
  const top = [line(Array.from({ length: width }, (_, column) => head[column] ?? "")), line(Array(width).fill("---"))];
  return [...top, ...(lines.count > 0 ? [lines.join("\n")] : [])].join("\n");
}

function line(texts: readonly string[]): string {
  return `| ${texts.join(" | ")} |`;
}

export interface PlacedCell {
  readonly text: string;
  readonly left: number;
  readonly right: number;
}

/** For formats that have no grid, only the edges of each cell. */
export function tableByEdges(rows: readonly (readonly PlacedCell[])[]): string {
  const lefts = [...new Set(rows.flatMap((row) => row.map(({ left }) => left)))].sort((a, b) => a - b);
  const grid = lefts
    .filter((left, index) => left - (lefts[index - 1] ?? -Infinity) > EDGE_TOLERANCE)
    .slice(0, MAX_SPAN);
  const columnsBefore = (edge: number): number => grid.filter((left) => left < edge - EDGE_TOLERANCE).length;
  return table(
    rows.map((row) => [
      ...Array<Cell>(columnsBefore(row[0]?.left ?? -Infinity)).fill({ text: "" }),
      ...row.map(({ text, left, right }) => ({ text, columns: columnsBefore(right) - columnsBefore(left) })),
    ]),
  );
}
