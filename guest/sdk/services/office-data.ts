// What a tool passes to the services of ONLYOFFICE's three editors: blocks to insert, and formats.
import { Empty, Json, Service, service } from "../index";

/** A JSON object under construction. The host checks it against the service's schema. */
export class Data {
  members: Map<string, Json> = new Map();
}

/** Sets a member, for chaining. Each class has a `with` of its own, since AssemblyScript has no `this` type. */
export function put<Self extends Data, T>(data: Self, name: string, value: T): Self {
  data.members.set(name, Json.from<T>(value));
  return data;
}

export class Params extends Data {
  with<T>(name: string, value: T): Params {
    return put<Params, T>(this, name, value);
  }
}

export function membersOf<T extends Data>(all: T[]): Map<string, Json>[] {
  const members: Map<string, Json>[] = [];
  for (let index = 0; index < all.length; index++) members.push(all[index].members);
  return members;
}

/** Has the build declare a scope's service, which does nothing and so is never called. */
export function useScope(_scope: Service<Empty, Empty>): void {}

/** Naming one of these declares that an action may touch more than the selection. The person is told so. */
export const surroundingsScope = service<Empty, Empty>("editor.surroundings");
export const documentScope = service<Empty, Empty>("editor.whole_document");

/** Colours are like "#FFCC00". What is not set stays as it is. */
export class Format extends Data {
  with<T>(name: string, value: T): Format {
    return put<Format, T>(this, name, value);
  }

  bold(on: bool = true): Format {
    return this.with("bold", on);
  }

  italic(on: bool = true): Format {
    return this.with("italic", on);
  }

  underline(on: bool = true): Format {
    return this.with("underline", on);
  }

  strikeout(on: bool = true): Format {
    return this.with("strikeout", on);
  }

  font(name: string): Format {
    return this.with("font", name);
  }

  size(points: f64): Format {
    return this.with("size", points);
  }

  color(color: string): Format {
    return this.with("color", color);
  }

  /** The background. */
  fill(color: string): Format {
    return this.with("fill", color);
  }

  /** "left", "center" or "right". */
  align(side: string): Format {
    return this.with("align", side);
  }

  /** For text: a paragraph style, such as "Heading 1". */
  style(name: string): Format {
    return this.with("style", name);
  }

  /** For cells, such as "0.00%". */
  numberFormat(pattern: string): Format {
    return this.with("numberFormat", pattern);
  }

  /** For cells. */
  borders(color: string): Format {
    return this.with("borders", color);
  }

  /** For cells. */
  wrap(on: bool = true): Format {
    return this.with("wrap", on);
  }

  /** For cells: makes their columns as wide as their content. */
  fitColumns(): Format {
    return this.with("fitColumns", true);
  }
}

export class Series {
  name!: string;
  values!: f64[];
}

/** Something to insert. Lengths are in millimetres. */
export class Block extends Data {
  with<T>(name: string, value: T): Block {
    return put<Block, T>(this, name, value);
  }

  /** In text. `style` is a paragraph style, such as "Heading 1". */
  static paragraph(text: string, style: string | null = null): Block {
    const block = kind("paragraph").with("text", text);
    return style ? block.with<string>("style", style) : block;
  }

  /** In text. */
  static list(items: string[], numbered: bool = false): Block {
    return kind("list").with("items", items).with("numbered", numbered);
  }

  /** In text. */
  static pageBreak(): Block {
    return kind("page_break");
  }

  /** In text: a label and a content control, of the type "text", "checkbox" or "dropdown". */
  static field(label: string, type: string = "text", choices: string[] = []): Block {
    return kind("field").with("text", label).with("type", type).with("choices", choices);
  }

  /** In text and on slides. The first row is the header. */
  static table(rows: string[][]): Block {
    return kind("table").with("rows", rows);
  }

  /** On slides. `type` is a preset shape, such as "rect", "ellipse" or "rightArrow". */
  static shape(type: string, text: string = ""): Block {
    return kind("shape").with("type", type).with("text", text);
  }

  /** `type` is such as "bar", "lineNormal" or "pie". In a sheet it shows the target's cells; elsewhere give it `data`. */
  static chart(type: string, title: string = ""): Block {
    const block = kind("chart").with("type", type);
    return title.length > 0 ? block.with("title", title) : block;
  }

  /** `handle` is what the model's `drawImage` gave. */
  static image(handle: string): Block {
    return kind("image").with("image", handle);
  }

  /** For a chart. */
  data(categories: string[], series: Series[]): Block {
    return this.with("categories", categories).with("series", series);
  }

  /** For a shape. */
  fill(color: string): Block {
    return this.with("fill", color);
  }

  width(millimetres: f64): Block {
    return this.with("width", millimetres);
  }

  height(millimetres: f64): Block {
    return this.with("height", millimetres);
  }

  /** On slides, from the top left corner. Without it a block goes in the middle. */
  at(x: f64, y: f64): Block {
    return this.with("x", x).with("y", y);
  }
}

function kind(name: string): Block {
  return new Block().with("kind", name);
}
