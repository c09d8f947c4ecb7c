// PDF files from the drawing commands that a test writes.

/** `/F1` is Helvetica. `fonts` become `/F2` and so on, and `objects` get the numbers from 10 up. */
export function pdf(content: string, { annotations = [], fonts = [], objects = [], catalog = "", pages = 1 } = {}) {
  const all = ["/Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding", ...fonts];
  const resources = all.map((font, index) => `/F${index + 1} << /Type /Font ${font} >>`).join(" ");
  const annots = annotations.map((_, index) => `${50 + index} 0 R`).join(" ");
  const kids = Array.from({ length: pages }, (_, index) => 100 + index);
  const numbered = [
    [1, `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`],
    [2, `<< /Type /Pages /Kids [${kids.map((number) => `${number} 0 R`).join(" ")}] /Count ${pages} >>`],
    [3, stream(content)],
    ...objects.map((object, index) => [10 + index, object]),
    ...annotations.map((entries, index) => [50 + index, `<< /Type /Annot ${entries} >>`]),
    ...kids.map((number) => [
      number,
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 3 0 R /Resources << /Font << ${resources} >> >> /Annots [${annots}] >>`,
    ]),
  ];
  // A reader finds the objects by itself when there is no table of them.
  const body = numbered.map(([number, object]) => `${number} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.7\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`, "latin1");
}

export const stream = (content: string) => `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;

export const text = (x: number, y: number, words: string, size = 12) =>
  `BT /F1 ${size} Tf ${x} ${y} Td (${words}) Tj ET\n`;

/** An image of one red pixel, stretched. */
export const image = (x: number, y: number, width: number, height: number) =>
  `q ${width} 0 0 ${height} ${x} ${y} cm BI /W 1 /H 1 /CS /RGB /BPC 8 /F /AHx ID ff0000> EI Q\n`;
