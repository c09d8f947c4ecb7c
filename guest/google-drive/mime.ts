import { invalidParameters } from "toolcell/guest/sdk";
import { foldCase } from "./text";

export const FOLDER: string = "application/vnd.google-apps.folder";
export const SHORTCUT: string = "application/vnd.google-apps.shortcut";
export const DOCUMENT: string = "application/vnd.google-apps.document";
export const SPREADSHEET: string = "application/vnd.google-apps.spreadsheet";
export const PRESENTATION: string = "application/vnd.google-apps.presentation";

const BINARY_EXTENSIONS: string =
  ".pdf.doc.docx.xls.xlsx.ppt.pptx.odt.ods.odp.epub.png.jpg.jpeg.gif.webp.heic.mp3.wav.mp4.mov.zip.gz.tar.7z.";

/** Whether Google keeps it in a form of its own, with no bytes to download. */
export function isNative(mimeType: string): bool {
  return mimeType.startsWith("application/vnd.google-apps.");
}

/** Refuses the name or type of a binary file. Text stored under it would be a file that nothing can open. */
export function refuseBinary(name: string, mimeType: string): void {
  const dot = name.lastIndexOf(".");
  const named =
    dot >= 0 && name.length - dot < 20 && BINARY_EXTENSIONS.includes(`${foldCase(name.substring(dot).trim())}.`);
  if (!named && !isBinary(foldCase(mimeType))) return;
  throw invalidParameters(
    `"content" is text, but the ${named ? "name" : "type"} is that of a binary file. ` +
      "Use a text format, or upload_from_path for a real file.",
  );
}

/** Whether files of this type are never text. Not all of `video/`: Drive gives TypeScript files `video/mp2t`. */
export function isBinary(type: string): bool {
  if (type.startsWith("image/") || type.startsWith("audio/")) return !type.endsWith("+xml");
  const isDocument = type.endsWith("/pdf") || type.includes("officedocument") || type.includes("opendocument");
  return isDocument || type.endsWith("zip") || type.endsWith("/mp4") || type.endsWith("/msword");
}
