import { posix } from "node:path";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { MIB } from "../../../core/common/limits.ts";
import { MAX_UNZIPPED_BYTES, tooLarge } from "../limits.ts";
import { type Attributes, prefixed, scanXml, type XmlListener } from "./xml.ts";

interface Relationship {
  /** The last segment of its type, such as `styles`. */
  readonly type: string;
  /** A part's name, or an outside address. */
  readonly target: string;
}

/** By id. */
export type Relationships = ReadonlyMap<string, Relationship>;

/** The ZIP of XML parts that DOCX, XLSX and PPTX share. Parts are streamed, and pictures are never unzipped. */
export class OfficeFile {
  readonly #zip: ZipFile;
  readonly #entries = new Map<string, Entry>();
  #unzippedBytes = 0;

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  static async open(bytes: Uint8Array): Promise<OfficeFile> {
    const file = new OfficeFile(await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    for await (const entry of file.#zip.eachEntry()) file.#entries.set(entry.fileName.toLowerCase(), entry);
    return file;
  }

  async mainPart(): Promise<string> {
    const [main] = this.partsOfType(await this.relationships(""), "officeDocument");
    if (main === undefined) throw new Error("no main part");
    return main;
  }

  async relationships(part: string): Promise<Relationships> {
    const folder = posix.dirname(part);
    const list = posix.join(folder, "_rels", `${posix.basename(part)}.rels`);
    const found = new Map<string, Relationship>();
    if (!this.#entries.has(list.toLowerCase())) return found;
    for (const { Id = "", Type = "", Target = "", TargetMode } of await this.elements(list, "Relationship")) {
      const target = TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1);
      found.set(Id, { type: posix.basename(Type), target });
    }
    return found;
  }

  /** Some writers list parts that they had no need to write. */
  partsOfType(relationships: Relationships, type: string): string[] {
    const targets = [...relationships.values()].filter((each) => each.type === type).map((each) => each.target);
    return targets.filter((target) => this.#entries.has(target.toLowerCase()));
  }

  /** The attributes of each element of that name. */
  async elements(part: string, name: string): Promise<Attributes[]> {
    const found: Attributes[] = [];
    await this.scan(part, { open: (each, attributes) => each === name && found.push(attributes) });
    return found;
  }

  async scan(part: string, listener: XmlListener): Promise<void> {
    const entry = this.#entries.get(part.toLowerCase());
    if (!entry) throw new Error(`no part ${part}`);
    // yauzl holds an entry to its declared size, so a bomb is refused before any of it is unzipped.
    this.#unzippedBytes += entry.uncompressedSize;
    if (this.#unzippedBytes > MAX_UNZIPPED_BYTES) throw tooLarge(`it unzips to over ${MAX_UNZIPPED_BYTES / MIB} MiB`);
    await scanXml((await this.#zip.openReadStreamPromise(entry)).setEncoding("utf8"), listener);
  }
}

/** The part that an element points to with `r:id`. */
export function partOf(relationships: Relationships, attributes: Attributes): string {
  return relationships.get(prefixed(attributes, "id") ?? "")?.target ?? "";
}
