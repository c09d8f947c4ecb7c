import { fromByteString, toByteString } from "../common/bytes.ts";
import { encodeAll } from "../common/text.ts";

export interface Part {
  /** The field's name, in `multipart/form-data`. */
  readonly name: string | undefined;
  readonly type: string | undefined;
  readonly text: string;
}

const MULTIPART_TYPE = /^multipart\/(?:related|form-data|mixed); ?boundary=("?)([\w.-]{1,70})\1$/;
const DISPOSITION = /^form-data; name="([^"\\]*)"(?:; filename="[^"\\]*")?$/;
const PART_HEADER = /^(content-type|content-disposition): ?([^\r\n]*)$/i;

/**
 * Reads only the one layout that every server reads alike: no preamble or epilogue, no boundary inside a part,
 * and no part header that changes what the bytes mean.
 */
export function parseMultipart(contentType: string, text: string): Part[] | undefined {
  const boundary = MULTIPART_TYPE.exec(contentType)?.[2];
  if (boundary === undefined) return undefined;
  const pieces = text.split(`--${boundary}`);
  const epilogue = pieces.pop();
  if (pieces.shift() !== "" || (epilogue !== "--" && epilogue !== "--\r\n")) return undefined;
  const parts = pieces.map(parsePart);
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function parsePart(piece: string): Part | undefined {
  const blankLine = piece.indexOf("\r\n\r\n");
  if (!piece.startsWith("\r\n") || !piece.endsWith("\r\n") || blankLine < 0) return undefined;
  if (blankLine + 4 > piece.length - 2) return undefined;
  const headers = new Map<string, string>();
  for (const line of piece.slice(0, blankLine).split("\r\n").slice(1)) {
    const [, name, value = ""] = PART_HEADER.exec(line) ?? [];
    if (name === undefined || headers.has(name.toLowerCase())) return undefined;
    headers.set(name.toLowerCase(), value);
  }
  const disposition = headers.get("content-disposition");
  const name = disposition === undefined ? undefined : DISPOSITION.exec(disposition)?.[1];
  if (disposition !== undefined && name === undefined) return undefined;
  return { name, type: headers.get("content-type"), text: piece.slice(blankLine + 4, -2) };
}

/**
 * Adds a text to the end of each part of a body that `parseMultipart` has read. The boundary is replaced by a random
 * one, since the guest chose its own without seeing these texts.
 */
export function extendParts(
  contentType: string,
  body: Uint8Array,
  texts: readonly string[],
): { type: string; body: Uint8Array } {
  const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const pieces = toByteString(body).split(`--${MULTIPART_TYPE.exec(contentType)?.[2]}`);
  const chunks = texts.flatMap((text, at) => [
    fromByteString(`--${boundary}${pieces[at + 1]?.slice(0, -2)}`),
    text,
    "\r\n",
  ]);
  return {
    type: contentType.replace(/boundary=.*/, `boundary=${boundary}`),
    body: encodeAll([...chunks, `--${boundary}--\r\n`]),
  };
}
