/** `{name}` is an argument. `{route.a.b}` is a member of an earlier reply. */
export interface Reference {
  readonly text: string;
  readonly root: string;
  readonly path: readonly string[];
}

export type Template = readonly (string | Reference)[];

const TOKEN = /\{\{|\}\}|\{([^{}]+)\}|[^{}]+|[{}]/g;

export function parseTemplate(text: string): Template {
  return Array.from(text.matchAll(TOKEN), ([token, reference]) => {
    if (reference === undefined) return token === "{{" || token === "}}" ? token.slice(1) : token;
    const [root = "", ...path] = reference.split(".");
    return { text: reference, root, path };
  });
}

/** Every reference in a rule, a route or a service's settings. */
export function referencesIn(value: unknown): Reference[] {
  if (typeof value === "string") return parseTemplate(value).filter((piece) => typeof piece !== "string");
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(referencesIn) : [];
}
