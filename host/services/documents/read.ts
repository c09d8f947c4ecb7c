import { buffer } from "node:stream/consumers";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Service, ServiceContext } from "../../core/call/service.ts";
import type { JsonObject } from "../../core/common/json.ts";
import { MIB } from "../../core/common/limits.ts";
import { isolationKey } from "../../core/model/call.ts";
import { sha256 } from "../../node/sha256.ts";
import { type Chunks, download, readSource, type Source } from "../download.ts";
import { optionalCount, optionalText, refuse, requiredText } from "../params.ts";
import { assemble, type Document, omitImageData } from "./document.ts";
import { type Extracted, type Format, formatOf } from "./extraction.ts";
import { extract } from "./extractor.ts";
import { ExtractorProcesses } from "./extractor-processes.ts";
import { checkDocumentSize, MAX_TEXT_CHARS, MEMORY_PER_CHAR } from "./limits.ts";
import { MemoryBudget, type Reserve } from "./memory-budget.ts";
import { readPlainText } from "./plain-text.ts";
import { SharedReads } from "./shared-reads.ts";
import { sheetNamed } from "./sheet-names.ts";
import { slice } from "./slice.ts";

const DEFAULT_SLICE_CHARS = 40_000;
const MAX_SLICE_CHARS = 1_000_000;
const EXTRACTIONS_AT_ONCE = 4;

/** All that decides a document's text. */
interface Reading {
  readonly source: Source;
  readonly format: Format | undefined;
  readonly encoding: string | undefined;
  readonly omitImages: boolean;
  /** Changes whenever the file does. Without it nothing is cached or shared. */
  readonly version: string | undefined;
}

/** Where a read accounts for its memory and time. */
interface Meter {
  readonly reserve: Reserve;
  noteProgress(): void;
}

/** The `documents` service: a slice of a file's text. */
export function createReader(closed: AbortSignal): Service["run"] {
  const cache = new LRUCache<string, Document>({
    max: 500,
    maxSize: MAX_TEXT_CHARS * 1.25,
    sizeCalculation: (document) => document.text.length + 1,
    ttl: 10 * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  closed.addEventListener("abort", () => cache.clear());
  const processes = new ExtractorProcesses(closed);
  const extractions = pLimit(EXTRACTIONS_AT_ONCE);
  const shared = new SharedReads<Document>();
  const budget = new MemoryBudget();

  function read(reading: Reading, context: ServiceContext, noteProgress: () => void): Promise<Document> {
    const start = (): Promise<Document> =>
      budget.spend(context.call.user, (reserve) => load(reading, processes, context, { reserve, noteProgress }));
    return reading.format ? extractions(start) : start();
  }

  async function documentFor(reading: Reading, context: ServiceContext): Promise<Document> {
    const { deadline } = context.call;
    // An answer from the cache or from another call's read sends nothing, so the routes would never be asked.
    context.egress.check(reading.source.request);
    checkDocumentSize(reading.source.size ?? 0);
    if (!reading.version) return deadline.race(read(reading, context, () => deadline.noteProgress()));
    const key = sha256(JSON.stringify([isolationKey(context.call), reading]));
    return (
      cache.get(key) ??
      shared.get(key, deadline, async (noteProgress) => {
        const document = await read(reading, context, noteProgress);
        cache.set(key, document);
        return document;
      })
    );
  }

  return async (params: JsonObject, context: ServiceContext): Promise<JsonObject> => {
    const offset = optionalCount(params, "offset") ?? 0;
    const limit = optionalCount(params, "limit") ?? DEFAULT_SLICE_CHARS;
    if (limit < 1 || limit > MAX_SLICE_CHARS) refuse("limit", `from 1 to ${MAX_SLICE_CHARS}`);
    const sheet = optionalText(params, "sheet");
    const document = await documentFor(readReading(params), context);
    return {
      ...slice(sheet === undefined ? document.text : sheetNamed(document.sheets, sheet).csv, offset, limit),
      ...(document.sheets && { sheets: document.sheets.map(({ name }) => name) }),
    };
  };
}

function readReading(params: JsonObject): Reading {
  return {
    source: readSource(params),
    format: formatOf(requiredText(params, "mime_type")),
    encoding: optionalText(params, "encoding"),
    omitImages: params.omit_images === true,
    version: optionalText(params, "version"),
  };
}

async function load(
  reading: Reading,
  processes: ExtractorProcesses,
  context: ServiceContext,
  meter: Meter,
): Promise<Document> {
  const { source, format, encoding, omitImages } = reading;
  const { deadline } = context.call;
  deadline.throwIfEnded();
  // A parser holds the file, and a copy as it joins the pieces.
  const memoryPerByte = format ? 2 : MEMORY_PER_CHAR;
  meter.reserve((source.size ?? 0) * memoryPerByte);
  // The size only serves to refuse a file early. A checksum says whether it is whole.
  const { value } = await download(
    { ...source, size: undefined },
    context.egress,
    async (chunks): Promise<Extracted> => {
      const bytes = bounded(chunks, memoryPerByte, meter);
      if (format) return processes.use(format, (child) => extract(child, bytes, deadline, meter.reserve));
      return { text: await readPlainText(encoding ? scrubbed(bytes, context) : bytes, encoding ?? "UTF-8") };
    },
  );
  return assemble(value, (text) => (omitImages ? omitImageData(context.scrub(text)) : context.scrub(text)));
}

/** Read in an encoding of the guest's choice, a secret would no longer look like itself. */
async function* scrubbed(chunks: Chunks, context: ServiceContext): Chunks {
  yield Buffer.from(context.scrub((await buffer(chunks)).toString("latin1")), "latin1");
}

/** Only each whole MiB counts as progress, so a server that trickles cannot hold a turn for ever. */
async function* bounded(chunks: Chunks, memoryPerByte: number, meter: Meter): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    if ((size % MIB) + chunk.length >= MIB) meter.noteProgress();
    size += chunk.length;
    checkDocumentSize(size);
    meter.reserve(size * memoryPerByte);
    yield chunk;
  }
}
