// Reading text in the tool's own memory, for a host that has no services.
import { Box, Empty, encodeUtf8, Failure, FailureKind, Request, Text } from "toolcell/guest/sdk";
import { Reading, Slice } from "toolcell/guest/sdk/services/documents";
import { checkContent } from "./errors";
import { PDF } from "./formats";

/** The largest file that is read here. Its bytes, their text and a copy must fit in the 10 MiB that IronClaw gives. */
const MAX_BYTES: i32 = 1_000_000;
const IMAGE: string = "<data:image/";

export function readInline(request: Request<Empty>, reading: Reading): Slice {
  const size = reading.source.size;
  if (reading.mime_type === PDF || reading.mime_type.includes("officedocument"))
    throw needsService("This type of file");
  if (reading.sheet || reading.encoding) throw needsService('"sheet" or "encoding"');
  if (size && size.value > MAX_BYTES) throw needsService("A file over 1 MB");
  const response = checkContent(request.fetch(), reading.mime_type);
  if (response.bytes.length > MAX_BYTES) throw needsService("A file over 1 MB");
  const text = response.text();
  // Each invalid byte has become a replacement character, which takes three.
  if (text.includes("\0") || (text.includes("\ufffd") && encodeUtf8(text).length !== response.bytes.length)) {
    throw new Failure(FailureKind.OperationFailed, "not_text", "The file is not UTF-8 text.");
  }
  const body = text.startsWith("\ufeff") ? text.substring(1) : text;
  return slice(reading.omit_images ? omitImages(body) : body, reading.offset, reading.limit);
}

function needsService(what: string): Failure {
  const message = `${what} needs the "documents" service, which this host lacks.`;
  return new Failure(FailureKind.OperationFailed, "service_unavailable", message);
}

/** Drops the data of images from a Doc's Markdown, which has a line for each: `[image1]: <data:image/png;base64,…>`. */
function omitImages(text: string): string {
  let kept = "";
  let from = 0;
  for (let at = text.indexOf(IMAGE); at >= 0; at = text.indexOf(IMAGE, from)) {
    const end = text.indexOf(">", at);
    if (end < 0) break;
    kept += `${text.substring(from, at)}<image omitted`;
    from = end;
  }
  return kept + text.substring(from);
}

function slice(text: string, offset: i32, limit: i32): Slice {
  if (offset > text.length) {
    throw new Failure(FailureKind.Input, "offset_out_of_range", "The offset is past the end.");
  }
  const start = splitsPair(text, offset) ? offset - 1 : offset;
  let end = min(start + limit, text.length);
  if (splitsPair(text, end)) end += end - start > 1 ? -1 : 1;
  const content = Text.from(text.substring(start, end));
  return {
    content,
    total_chars: text.length,
    next_offset: end < text.length ? new Box(end) : null,
    sheets: null,
    images: null,
  };
}

function splitsPair(text: string, index: i32): bool {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00;
}
