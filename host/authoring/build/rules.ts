import { parseTemplate } from "../../core/model/template.ts";

/** A part of a string in a route. A reply's member goes by its last word. */
export type Piece =
  { readonly kind: "text"; readonly text: string } | { readonly kind: "argument" | "reply"; readonly name: string };

/** Text that adjoins is one piece. */
export function piecesOf(rule: string): Piece[] {
  const pieces: Piece[] = [];
  for (const part of parseTemplate(rule)) {
    const last = pieces.at(-1);
    if (typeof part !== "string") {
      pieces.push({ kind: part.path.length > 0 ? "reply" : "argument", name: part.path.at(-1) ?? part.root });
    } else if (last?.kind === "text") {
      pieces.splice(-1, 1, { kind: "text", text: last.text + part });
    } else {
      pieces.push({ kind: "text", text: part });
    }
  }
  return pieces;
}
