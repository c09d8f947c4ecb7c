// Office files from XML that a test writes.
import { strToU8, zipSync } from "fflate";
import { assemble } from "../../host/services/documents/document.ts";
import { formatOf } from "../../host/services/documents/extraction.ts";
import { parse } from "../../host/services/documents/formats/parse.ts";

type Parts = Record<string, [type: string, xml: string]>;

/** `related` are the main part's relations by path, with the ids r1, r2 and so on. */
export function office(main: string, related: Parts = {}, more: Record<string, string | Uint8Array> = {}) {
  return zip({
    "_rels/.rels": relations([["officeDocument", "/doc/main.xml"]]),
    "doc/main.xml": main,
    ...partsOf("main.xml", related),
    ...more,
  });
}

export function relations(list: string[][]) {
  const each = list.map(([type, target], index) => {
    const mode = target.startsWith("https:") ? ' TargetMode="External"' : "";
    return `<Relationship Id="r${index + 1}" Type="http://example.com/${type}" Target="${target}"${mode}/>`;
  });
  return `<Relationships>${each.join("")}</Relationships>`;
}

export const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;
export const paragraph = (text: string, properties = "") => `<w:p><w:pPr>${properties}</w:pPr>${run(text)}</w:p>`;
export const word = (body: string, related?: Parts, more?) =>
  office(`<w:document><w:body>${body}</w:body></w:document>`, related, more);

export function workbook(rows: string, related: Parts = {}, properties = "") {
  const main = `<workbook>${properties}<sheets><sheet name="Tab" r:id="r1"/></sheets></workbook>`;
  return office(main, {
    "tab.xml": ["worksheet", `<worksheet><sheetData>${rows}</sheetData></worksheet>`],
    ...related,
  });
}

export function zip(files: Record<string, string | Uint8Array>) {
  const entries = Object.entries(files).map(([path, content]) => [
    path,
    typeof content === "string" ? strToU8(content) : [content, { level: 0 }],
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** One slide of these shapes. `related` are the slide's own relations. */
export function deck(shapes: string, related: Parts = {}, { slide = "", presentation = {} } = {}) {
  return office(
    `<p:presentation><p:sldIdLst><p:sldId id="9" r:id="r1"/></p:sldIdLst></p:presentation>`,
    { "1.xml": ["slide", `<p:sld ${slide}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`], ...presentation },
    partsOf("1.xml", related),
  );
}

export const shape = (paragraphs: string, placeholder = "") =>
  `<p:sp><p:nvSpPr><p:nvPr>${placeholder}</p:nvPr></p:nvSpPr><p:txBody>${paragraphs}</p:txBody></p:sp>`;
export const line = (text: string, properties = "") => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;

/** The files that give a part in `doc` these relations. */
export function partsOf(owner: string, related: Parts) {
  return {
    [`doc/_rels/${owner}.rels`]: relations(Object.entries(related).map(([path, [type]]) => [type, path])),
    ...Object.fromEntries(Object.entries(related).map(([path, [, xml]]) => [`doc/${path}`, xml])),
  };
}

/** A file's text, from the readers themselves and not from their process. */
export async function textIn(file: Buffer | string, type = "application/octet-stream") {
  const bytes = Buffer.from(file);
  const format = formatOf(bytes, type, "text/markdown");
  return assemble(await parse(format, bytes), { format, bytes }, (text) => text).text;
}
