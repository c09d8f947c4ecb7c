import { compileSchema } from "../../../core/schema/compile.ts";
import { boundsOf, type Constraints, type PackageOptions, type Type } from "../model.ts";

const NUMBERS = ["i32", "u32", "i64", "f64"];
const STRINGS = ["string", "Text"];

/** The tags that describe a member, and not its value. */
export const MEMBER_TAGS: readonly string[] = ["json", "hidden", "nullable"];

/** The kinds of value that each tag describes. */
const KINDS: Readonly<Record<keyof Constraints, readonly string[]>> = {
  minimum: NUMBERS,
  maximum: NUMBERS,
  minLength: [...STRINGS, "Payload"],
  maxLength: [...STRINGS, "Payload"],
  minItems: ["Array"],
  maxItems: ["Array"],
  enum: STRINGS,
  pattern: STRINGS,
  format: STRINGS,
  id: [...STRINGS, "i32", "u32", "i64"],
  quoted: ["i64"],
};

/** Adds a tag to the type, or to the element of it that the tag fits. Returns what is wrong, if anything is. */
export function applyTag(type: Type, tag: string, text: string, options: PackageOptions): string | undefined {
  if (!Object.hasOwn(KINDS, tag)) {
    return `@${tag} is not a tag. The tags are @${[...Object.keys(KINDS), ...MEMBER_TAGS].join(", @")}.`;
  }
  const kinds = KINDS[tag as keyof Constraints];
  if (type.kind === "class" || !kinds.includes(type.kind)) {
    return "element" in type ? applyTag(type.element, tag, text, options) : `@${tag} is for ${kinds.join(", ")}.`;
  }
  if (tag === "quoted") {
    type.constraints.quoted = true;
    return undefined;
  }
  const isBound = /^(min|max)/.test(tag);
  if (text === "" || (isBound && !Number.isFinite(Number(text)))) {
    return `@${tag} takes ${isBound ? "a number" : "a value"}. The description goes before the tags.`;
  }
  if (/(Length|Items)$/.test(tag) && !/^\d+$/.test(text)) return `@${tag} takes a whole number.`;
  if (tag === "id" && !Object.hasOwn(options.ids ?? {}, text)) return `package.ts has no id rule "${text}".`;
  if (tag === "pattern" && !isPattern(text))
    return "@pattern takes a regular expression without lookaround or backreferences.";
  const words = tag === "enum" ? wordsOf(text) : text;
  if (!words) return '@enum takes words or "quoted text", with spaces between them, and each on one line.';
  Object.assign(type.constraints, { [tag]: isBound ? Number(text) : words });
  const [least, most] = boundsOf(type.constraints);
  return (least ?? -Infinity) > (most ?? Infinity) ? `No value is at least ${least} and at most ${most}.` : undefined;
}

/** Splits a tag's text into its values. Undefined if a quote has no partner, or touches the next word. */
export function wordsOf(text: string): string[] | undefined {
  const words = [...text.matchAll(/(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"']\S*))(?:\s+|$)/gy)];
  if (words.map(([whole]) => whole).join("") !== text) return undefined;
  // The guest's list of values has NUL between them.
  const unescaped = (quoted?: string): string | undefined =>
    quoted?.replace(/\\(?:["\\]|u(?!0000)[0-9a-fA-F]{4})/g, (escaped) => JSON.parse(`"${escaped}"`));
  return words.map(([, double, single, bare = ""]) => unescaped(double) ?? single ?? bare);
}

export function isPattern(text: string): boolean {
  try {
    return Boolean(compileSchema({ pattern: text }));
  } catch {
    return false;
  }
}
