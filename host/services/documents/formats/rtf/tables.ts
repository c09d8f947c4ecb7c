// The fonts and styles that an RTF file lists before its text.
import { headingLevel } from "../office/word-styles.ts";
import { controlsOf, type Group, purposeOf } from "./tokens.ts";

// biome-ignore format: a table
const CODE_PAGES_BY_CHARSET: Readonly<Record<number, number>> = {
  77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256, 186: 1257,
  204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
};

export interface Font {
  name: string;
  codePage?: number | undefined;
}

/** Some writers put each font in a group, and some do not. */
export function readFonts(table: Group, fonts: Map<number | undefined, Font>): void {
  let font: Font = { name: "" };
  for (const item of table) {
    if (typeof item === "string") font.name += item.replace(/;.*/, "").trim();
    else if (Array.isArray(item)) {
      if (!purposeOf(item).isOptional) readFonts(item, fonts);
    } else if (item.word === "f") {
      font = { name: "" };
      fonts.set(item.value, font);
    } else if (item.word === "fcharset") font.codePage = CODE_PAGES_BY_CHARSET[item.value ?? 0];
    else if (item.word === "cpg") font.codePage = item.value;
  }
}

/** The heading level of each paragraph style that has one. */
export function readHeadings(sheet: Group, headings: Map<number | undefined, number>): void {
  for (const style of sheet.filter((each) => Array.isArray(each))) {
    const name = style
      .filter((each) => typeof each === "string")
      .join("")
      .replace(/[,;].*/, "")
      .trim();
    const id = controlsOf(style).find(({ word }) => word === "s")?.value;
    if (id !== undefined) headings.set(id, headingLevel(name));
  }
}
