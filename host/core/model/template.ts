// Text with references in braces, as in "Hello {name}". `{{` and `}}` stand for braces.

/** How a value is written as text: `{name|base64}`. `{+name}` is "path". */
export type Encoding = "base64" | "base64url" | "commas" | "json" | "path" | "quoted" | "xml";

/** `{name}` is an argument, and `{name.a.b}` a member of one. `{route.a.b}` is a member of an earlier reply. */
export interface Reference {
  /** `root` and `path`, with dots between them. */
  readonly text: string;
  readonly root: string;
  readonly path: readonly string[];
  /** "guest" is `{#name}`: a whole number that the guest chooses. */
  readonly source: "argument" | "reply" | "guest";
  readonly encoding: Encoding | undefined;
}

export type Template = readonly (string | Reference)[];

const TOKEN = /\{\{|\}\}|\{([^{}]+)\}|[^{}]+|[{}]/g;
const ENCODED = /^(?:\+(.+)|(.+)\|(base64|base64url|commas|json|quoted|xml))$/s;

/** Text that adjoins is one piece. Without the names of the `routes`, any reference with a dot counts as a reply's. */
export function parseTemplate(text: string, routes?: readonly string[]): Template {
  const pieces: (string | Reference)[] = [];
  for (const [token, reference] of text.matchAll(TOKEN)) {
    const literal = token === "{{" || token === "}}" ? token.slice(1) : token;
    if (reference !== undefined) pieces.push(parseReference(reference, routes));
    else pieces.push(typeof pieces.at(-1) === "string" ? pieces.pop() + literal : literal);
  }
  return pieces;
}

function parseReference(written: string, routes: readonly string[] | undefined): Reference {
  const [, number] = /^#(\w+)$/.exec(written) ?? [];
  if (number) return { text: written, root: number, path: [], source: "guest", encoding: undefined };
  const [, asPath, named = written, encoding] = ENCODED.exec(written) ?? [];
  const text = asPath ?? named;
  const [root = "", ...path] = text.split(".");
  const source = path.length > 0 && (routes?.includes(root) ?? true) ? "reply" : "argument";
  return { text, root, path, source, encoding: asPath ? "path" : (encoding as Encoding | undefined) };
}

/** The references in every string of a rule, a route or a service's settings. */
export function referencesIn(value: unknown, routes?: readonly string[]): Reference[] {
  if (typeof value === "string") return parseTemplate(value, routes).filter((piece) => typeof piece !== "string");
  const inner = typeof value === "object" && value !== null ? Object.values(value) : [];
  return inner.flatMap((each) => referencesIn(each, routes));
}
