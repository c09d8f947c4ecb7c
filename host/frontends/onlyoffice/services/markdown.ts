/**
 * Takes out the Markdown that models write unasked: bold, code, headings and starred bullets. It is stricter than
 * Markdown itself, where the stars of a formula such as `=A1*B1*C1` are emphasis.
 */
export function withoutMarkdown(text: string): string {
  return text
    .replace(/^```\w*(\n|$)/gm, "")
    .replace(/^#{1,6} +/gm, "")
    .replace(/^( *)\* +/gm, "$1• ")
    .replace(/(?<![A-Za-z\d*])(\*{2,3})([^\s*](?:[^\n]{0,500}?[^\s*])??)\1(?![A-Za-z\d*])/g, "$2")
    .replace(/(?<=^|[\s(])\*(\p{L}[\p{L}\p{N} '’-]{0,200}(?<! ))\*(?=$|[\s.,;:!?)])/gmu, "$1")
    .replace(/`([^`\n]+)`/g, "$1");
}
