import { decodeSpan, Span, spanOf, Writer } from "../bytes";
import { textAt } from "../json/shape";
import { Json } from "../json/value";
import { writeSegment } from "./encoded";
import { Pairs, textOf } from "./encoding";
import { Multipart } from "./multipart";
import { RequestValues } from "./request-values";
import { Composite } from "./values";

/** A request, as the code generated for its route writes it out. */
export class Draft {
  method: string = "";
  body: Span | null = null;
  private path: Writer = new Writer();
  query: Pairs = new Pairs();
  private headers: Composite = new Composite();

  constructor(readonly given: RequestValues) {}

  begin(method: string, url: u32): void {
    this.method = method;
    this.literal(url);
  }

  literal(text: u32): void {
    this.path.append(textAt(text));
  }

  segment(name: u32, value: Json | null): void {
    writeSegment(this.path, name, value ? textOf(value) : textAt(0));
  }

  /** `path` is from `asPath`, and so is escaped already. */
  segments(name: u32, path: Json | null): void {
    if (path) path.writeTo(this.path);
    else this.segment(name, null);
  }

  header(name: u32, value: Json | null): void {
    if (value) this.headers.member(name, value.isString ? value : Json.from(decodeSpan(textOf(value))));
  }

  /** The bytes that the handler gave for `name`, or else the value's text. */
  content(name: string, value: Json | null): Span | null {
    const bytes = this.given.bytes(name);
    return bytes || !value ? bytes : textOf(value);
  }

  /** Returns the content type. */
  setParts(subtype: string, parts: Multipart): Json {
    this.body = parts.close();
    return Json.from(`multipart/${subtype}; boundary=${parts.boundary}`);
  }

  /** Finishes the URL. Call it once. */
  closeUrl(): Span {
    if (this.query.at !== this.query.start) this.path.ascii("?");
    this.path.append(this.query.span());
    return this.path.span();
  }

  /** Finishes the headers. Call it once. */
  closeHeaders(): Json {
    const headers = this.headers.close();
    return headers ? headers : changetype<Json>(spanOf("{}"));
  }

  describe(): HttpRequest {
    const body = this.body;
    return {
      method: this.method,
      url: decodeSpan(this.closeUrl()),
      headers: this.closeHeaders().as<Map<string, string>>(),
      body: body ? decodeSpan(body) : null,
    };
  }
}

/** A request that has not been sent, for a host service to send. */
export class HttpRequest {
  method!: string;
  url!: string;
  headers!: Map<string, string>;
  body: string | null = null;
}
