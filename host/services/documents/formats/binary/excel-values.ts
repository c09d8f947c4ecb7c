// What XLS and XLSB store alike.
import { type Marks, marked } from "../markdown/marks.ts";

const ERRORS: Readonly<Record<number, string>> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
  42: "#N/A",
};
const SCRIPTS = ["normal", "raised", "lowered"] as const;

export function errorName(code: number): string {
  return ERRORS[code] ?? "#ERROR!";
}

/** An RK number: 30 bits of an integer or of a double, and a bit that divides by 100. */
export function packedNumber(packed: number): number {
  const double = Buffer.alloc(8);
  double.writeInt32LE(packed & ~3, 4);
  const value = packed & 2 ? packed >> 2 : double.readDoubleLE();
  return packed & 1 ? value / 100 : value;
}

export function fontMarks(flags: number, script: number): Marks {
  return { struck: (flags & 8) !== 0, script: SCRIPTS[script] };
}

/** `changes` has four bytes for each change of font: where it begins, and the font's index. */
export function withFonts(text: string, changes: Buffer, fonts: readonly Marks[]): string {
  if (changes.length === 0) return text;
  const runs = [{ text: text.slice(0, changes.readUInt16LE(0)), marks: {} }];
  for (let at = 0, start = changes.readUInt16LE(0); at + 4 <= changes.length; at += 4) {
    const end = Math.max(start, at + 8 <= changes.length ? changes.readUInt16LE(at + 4) : text.length);
    runs.push({ text: text.slice(start, end), marks: fonts[changes.readUInt16LE(at + 2)] ?? {} });
    start = end;
  }
  return marked(runs);
}
