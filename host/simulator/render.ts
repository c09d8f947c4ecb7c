// The smallest PDF and Office files that real parsers accept.
import { strToU8, zipSync } from "fflate";
import { columnName } from "../core/common/cells.ts";
import type { Cell, Tabs } from "./model.ts";

const OFFICE = "application/vnd.openxmlformats-officedocument";
export const DOCX = `${OFFICE}.wordprocessingml.document`;
export const XLSX = `${OFFICE}.spreadsheetml.sheet`;
export const PPTX = `${OFFICE}.presentationml.presentation`;

const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

interface Part {
  /** Relative to the part that refers to it. */
  readonly path: string;
  readonly relation: string;
  readonly type: string;
  readonly xml: string;
}

export function escapeXml(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function renderDocx(text: string): Uint8Array {
  const body = text.split("\n").map((line) => `<w:p><w:r><w:t>${escapeXml(line)}</w:t></w:r></w:p>`);
  const xml = `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body.join("")}</w:body></w:document>`;
  return officeFile(DOCX, "word", "document.xml", xml, []);
}

export function renderXlsx(tabs: Tabs): Uint8Array {
  const namespace = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
  const names = Object.keys(tabs).map(
    (name, index) => `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  const parts = Object.values(tabs).map((rows, index) => ({
    path: `worksheets/sheet${index + 1}.xml`,
    relation: "worksheet",
    type: `${OFFICE}.spreadsheetml.worksheet`,
    xml: `<worksheet ${namespace}><sheetData>${rows.map(renderRow).join("")}</sheetData></worksheet>`,
  }));
  const xml = `<workbook ${namespace} xmlns:r="${RELATIONS}"><sheets>${names.join("")}</sheets></workbook>`;
  return officeFile(XLSX, "xl", "workbook.xml", xml, parts);
}

function renderRow(row: Cell[], index: number): string {
  const cells = row.map((value, column) => {
    const place = `r="${columnName(column + 1)}${index + 1}"`;
    if (typeof value === "number") return `<c ${place}><v>${value}</v></c>`;
    if (typeof value === "boolean") return `<c ${place} t="b"><v>${Number(value)}</v></c>`;
    if (typeof value === "object") {
      const result = value.value === undefined ? "" : `<v>${escapeXml(String(value.value))}</v>`;
      const type = typeof value.value === "string" ? ' t="str"' : "";
      return `<c ${place}${type}><f>${escapeXml(value.formula.slice(1))}</f>${result}</c>`;
    }
    return `<c ${place} t="inlineStr"><is><t>${escapeXml(value)}</t></is></c>`;
  });
  return `<row r="${index + 1}">${cells.join("")}</row>`;
}

export function renderPptx(slides: string[]): Uint8Array {
  const namespaces = `xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:a="${SCHEMAS}/drawingml/2006/main"`;
  const parts = slides.map((text, index) => {
    const lines = text.split("\n").map((line) => `<a:p><a:r><a:t>${escapeXml(line)}</a:t></a:r></a:p>`);
    const shape = `<p:sp><p:txBody>${lines.join("")}</p:txBody></p:sp>`;
    return {
      path: `slides/slide${index + 1}.xml`,
      relation: "slide",
      type: `${OFFICE}.presentationml.slide`,
      xml: `<p:sld ${namespaces}><p:cSld><p:spTree>${shape}</p:spTree></p:cSld></p:sld>`,
    };
  });
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="rId${index + 1}"/>`).join("");
  const xml = `<p:presentation ${namespaces} xmlns:r="${RELATIONS}"><p:sldIdLst>${ids}</p:sldIdLst></p:presentation>`;
  return officeFile(PPTX, "ppt", "presentation.xml", xml, parts);
}

function officeFile(mimeType: string, folder: string, name: string, xml: string, parts: Part[]): Uint8Array {
  const main = { path: `${folder}/${name}`, relation: "officeDocument", type: `${mimeType}.main`, xml };
  const all = [main, ...parts.map((part) => ({ ...part, path: `${folder}/${part.path}` }))];
  const types = all.map(({ path, type }) => `<Override PartName="/${path}" ContentType="${type}+xml"/>`).join("");
  const defaults = `<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`;
  return zipSync({
    "[Content_Types].xml": strToU8(`<Types xmlns="${SCHEMAS}/package/2006/content-types">${defaults}${types}</Types>`),
    "_rels/.rels": relations([main]),
    [`${folder}/_rels/${name}.rels`]: relations(parts),
    ...Object.fromEntries(all.map((part) => [part.path, strToU8(part.xml)])),
  });
}

function relations(parts: Part[]): Uint8Array {
  const list = parts.map(
    ({ path, relation }, index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${relation}" Target="${path}"/>`,
  );
  return strToU8(`<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join("")}</Relationships>`);
}

/** One page for each text. A character outside Latin-1 becomes a question mark. */
export function renderPdf(pages: string[]): Uint8Array {
  const kids = pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} /MediaBox [0 0 612 792] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((text, index) => {
      const lines = text
        .replace(/[\u0100-\u{10ffff}]/gu, "?")
        .split("\n")
        .map((line) => `(${line.replace(/[\\()]/g, "\\$&")}) '`);
      const stream = `BT /F1 12 Tf 14 TL 72 740 Td ${lines.join(" ")} ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + 2 * index} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, "latin1");
}
