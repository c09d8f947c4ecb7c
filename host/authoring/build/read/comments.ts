import type * as Ast from "assemblyscript";
import type { SourceFile } from "./sources.ts";

export interface DocComment {
  /** The text before the tags. Each paragraph keeps its line breaks. */
  readonly paragraphs: readonly string[];
  readonly tags: ReadonlyMap<string, string>;
}

/** A tag follows white space, so an address such as a@example.com is not one. */
const TAG = /(?:^|\s)@([A-Za-z]+)(?=\s|$)/;

/** The doc comment just before a declaration. Line comments may stand between them. */
export function docComment(file: SourceFile, node: Ast.Node, hasTags: boolean): DocComment {
  const before = file.text.slice(0, node.range.start).replace(/(?:\n[ \t]*\/\/.*)*\s*$/, "");
  const opening = before.lastIndexOf("/**");
  const isDoc = opening >= 0 && before.indexOf("*/", opening) === before.length - 2;
  const text = isDoc ? before.slice(opening + 3, -2).replace(/^[ \t]*\* ?/gm, "") : "";
  const [prose = "", ...rest] = hasTags ? text.split(TAG) : [text];
  const tags = new Map<string, string>();
  for (let index = 0; index < rest.length; index += 2) tags.set(rest[index] ?? "", rest[index + 1]?.trim() ?? "");
  return { paragraphs: prose.trim().split(/\n\s*\n/), tags };
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
