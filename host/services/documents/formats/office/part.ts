import { posix } from "node:path";
import { attribute, elements, parseXml, type XmlElement } from "../xml.ts";
import type { Zip } from "../zip.ts";

interface Relationship {
  /** The last segment of its type, such as `styles`. */
  readonly type: string;
  /** A part's name, or an outside address. */
  readonly target: string;
}

/** One file inside a DOCX, XLSX or PPTX, with the parts and addresses that it points to. */
export class Part {
  readonly name: string;
  readonly #zip: Zip;
  #relationships: ReadonlyMap<string | undefined, Relationship> | undefined;

  /** The name "" stands for the whole package. */
  constructor(zip: Zip, name: string) {
    this.#zip = zip;
    this.name = name;
  }

  bytes(): Buffer {
    return this.#zip.read(this.name);
  }

  tree(): XmlElement {
    return parseXml(this.bytes());
  }

  /** Some writers list parts that they had no need to write. Those are left out. */
  related(type: string): Part[] {
    const targets = [...this.#related().values()].filter((each) => each.type === type);
    return targets.flatMap(({ target }) => this.#part(target) ?? []);
  }

  /** What a relationship's id points to: a part's name or an outside address. */
  target(id: string | undefined): string | undefined {
    return this.#related().get(id)?.target;
  }

  /** The part that an element points to with `r:id`, or with another such attribute. */
  follow(element: XmlElement | undefined, idName: string = "id"): Part | undefined {
    return this.partById(attribute(element, idName));
  }

  partById(id: string | undefined): Part | undefined {
    return this.#part(this.target(id));
  }

  #part(name: string | undefined): Part | undefined {
    return name !== undefined && this.#zip.has(name) ? new Part(this.#zip, name) : undefined;
  }

  #related(): ReadonlyMap<string | undefined, Relationship> {
    const folder = posix.dirname(this.name);
    this.#relationships ??= new Map(
      elements(this.#part(posix.join(folder, "_rels", `${posix.basename(this.name)}.rels`))?.tree()).map(
        ({ attributes: { Id = "", Type = "", Target = "", TargetMode } }) => {
          const target = TargetMode === "External" ? Target : posix.resolve("/", folder, Target).slice(1);
          return [Id, { type: posix.basename(Type), target }];
        },
      ),
    );
    return this.#relationships;
  }
}
