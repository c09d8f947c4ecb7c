// Text with references in braces, as in "Hello {name}". `{{` and `}}` stand for braces.

/** `{name}` is an argument. `{route.a.b}` is a member of an earlier reply. */
export interface Reference {
  readonly text: string;
  readonly root: string;
  readonly path: readonly string[];
}

export type Template = readonly (string | Reference)[];

const TOKEN = /\{\{|\}\}|\{([^{}]+)\}|[^{}]+|[{}]/g;

/** Text that adjoins is one piece. */
export function parseTemplate(text: string): Template {
  const pieces: (string | Reference)[] = [];
  for (const [token, reference] of text.matchAll(TOKEN)) {
    const [root = "", ...path] = reference?.split(".") ?? [];
    const literal = token === "{{" || token === "}}" ? token.slice(1) : token;
    if (reference !== undefined) pieces.push({ text: reference, root, path });
    else pieces.push(typeof pieces.at(-1) === "string" ? pieces.pop() + literal : literal);
  }
  return pieces;
}

/** Every string in a rule, a route or a service's settings, parsed. */
export function templatesIn(value: unknown): Template[] {
  if (typeof value === "string") return [parseTemplate(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(templatesIn) : [];
}

export function referencesIn(value: unknown): Reference[] {
  return templatesIn(value).flatMap((template) => template.filter((piece) => typeof piece !== "string"));
}
