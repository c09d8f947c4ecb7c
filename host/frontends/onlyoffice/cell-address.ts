// Cell addresses such as "B2", "A1:C9", "A:C" and "2:5", to and from areas.
import type { Area } from "./document.ts";

const LAST_ROW = 1_048_575;
const LAST_COLUMN = 16_383;
const ADDRESS = /^(?:([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?|([A-Z]{1,3}):([A-Z]{1,3})|(\d+):(\d+))$/;

/** Undefined if `address` is none, or lies outside a sheet. */
export function areaOf(sheet: string, address: string): Area | undefined {
  const match = ADDRESS.exec(address.replace(/[$\s]/g, "").toUpperCase());
  if (!match) return undefined;
  const columns = [match[1], match[3], match[5], match[6]].flatMap((letters) => (letters ? columnOf(letters) : []));
  const rows = [match[2], match[4], match[7], match[8]].flatMap((digits) => (digits ? Number(digits) - 1 : []));
  const [left, right] = columns.length > 0 ? [Math.min(...columns), Math.max(...columns)] : [0, LAST_COLUMN];
  const [top, bottom] = rows.length > 0 ? [Math.min(...rows), Math.max(...rows)] : [0, LAST_ROW];
  return top < 0 || bottom > LAST_ROW || right > LAST_COLUMN ? undefined : { sheet, top, left, bottom, right };
}

export function addressOf({ top, left, bottom, right }: Area): string {
  const [first, last] = [`${lettersOf(left)}${top + 1}`, `${lettersOf(right)}${bottom + 1}`];
  return first === last ? first : `${first}:${last}`;
}

export function contains(outer: Area, { sheet, top, left, bottom, right }: Area): boolean {
  return (
    sheet === outer.sheet && top >= outer.top && left >= outer.left && bottom <= outer.bottom && right <= outer.right
  );
}

function lettersOf(column: number): string {
  return column < 0 ? "" : lettersOf(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
}

function columnOf(letters: string): number {
  return Array.from(letters).reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}
