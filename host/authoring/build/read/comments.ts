import type * as Ast from "assemblyscript";
import type { SourceFile } from "./sources.ts";

export interface DocComment {
  /** The text before the tags. Each paragraph keeps its line breaks. */
  readonly paragraphs: readonly string[];
  readonly tags: ReadonlyMap<string, string>;
}

/** A tag follows white space, so an address such as a@example.com is not one. */
const TAG = /(?:^|\s)@([A-Za-z]+)(?=\s|$)/;
const DOC_COMMENT = /^\/\*\*((?:[^*]|\*(?!\/))*)\*\/(?:\n[ \t]*\/\/.*)*\s*$/;
/** The backslash that keeps text from being read as a tag, or as the start or end of a comment. */
const ESCAPE = /\\(?=@)|(?<=\*)\\(?=\/)|(?<=\/)\\(?=\*)/g;

/** The doc comment just before a declaration. Line comments may stand between them. */
export function docComment(file: SourceFile, node: Ast.Node, hasTags: boolean): DocComment {
  const opening = file.text.lastIndexOf("/**", node.range.start);
  const [, inside = ""] = (opening >= 0 && DOC_COMMENT.exec(file.text.slice(opening, node.range.start))) || [];
  const text = inside.replace(/^[ \t]*\* ?/gm, "");
  const [prose = "", ...rest] = hasTags ? text.split(TAG) : [text];
  const tags = new Map<string, string>();
  for (let index = 0; index < rest.length; index += 2) tags.set(rest[index] ?? "", rest[index + 1]?.trim() ?? "");
  return {
    paragraphs: prose
      .replace(ESCAPE, "")
      .trim()
      .split(/\n\s*\n/),
    tags,
  };
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
