import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import { CallError } from "../../../core/common/failure.ts";
import type { Extracted } from "../extraction.ts";
import { numbered } from "./lines.ts";

// unpdf would load it only once the document has arrived.
await getResolvedPDFJS();

const UNMAPPED_FONT = "a Chinese, Japanese or Korean font that has no Unicode map in the file";

/** PDF.js asks this for Adobe's character maps. They are not shipped, and it then drops a font's text in silence. */
class NoCharacterMaps {
  static wereWanted: boolean = false;

  async fetch({ kind }: { kind: string }): Promise<never> {
    NoCharacterMaps.wereWanted ||= kind === "cMapUrl";
    throw new Error("not shipped");
  }
}

export async function parse(bytes: Uint8Array): Promise<Extracted> {
  const text = await numbered("Page", pages(bytes)).catch((error: unknown) => {
    throw NoCharacterMaps.wereWanted ? unreadable(`The PDF's text is in ${UNMAPPED_FONT}.`) : error;
  });
  return { text: NoCharacterMaps.wereWanted ? `[Text in ${UNMAPPED_FONT} is missing below.]\n\n${text}` : text };
}

/** One page at a time, where unpdf's `extractText` would hold them all at once. */
async function* pages(bytes: Uint8Array): AsyncIterable<string> {
  const options = { verbosity: 0, BinaryDataFactory: NoCharacterMaps };
  const pdf = await getDocumentProxy(bytes, options).catch((error: Error) => {
    throw error.name === "PasswordException" ? unreadable("The PDF is protected by a password.") : error;
  });
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    yield items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
  }
}

function unreadable(message: string): CallError {
  return new CallError("operation_failed", "document_unreadable", message);
}
