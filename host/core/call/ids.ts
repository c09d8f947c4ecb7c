import { messageOf, SetupError } from "../common/failure.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import { parseUrl } from "../common/url.ts";
import { quoted } from "../egress/refusal.ts";
import type { Links } from "../model/call.ts";
import type { IdRule, Package, ToolDefinition } from "../model/definition.ts";
import { propertiesOf } from "../schema/shape.ts";
import { invalidParameters } from "./params.ts";

const MAX_ID_LENGTH = 256;

/** What a link holds besides its id. */
type LinkValues = [name: string, value: string][];
type LinkRule = NonNullable<IdRule["links"]>;

/** Rewrites each id argument as one plain id, by the rules that the package declares. */
export function reduceIds(args: JsonObject, tool: ToolDefinition): Links | undefined {
  let links: Links | undefined;
  for (const name in tool.ids) {
    const given = member(args, name);
    if (given === undefined) continue;
    const rule = tool.ids[name] as IdRule;
    // A number needs no reducing. Its rule only says what kind of thing it names.
    if (Number.isSafeInteger(given)) continue;
    const { id, values } = reduceId(given, rule, `"${name}"`);
    args[name] = id;
    const { keep = [], fills = [] } = rule.links ?? {};
    for (const [key, value] of values) {
      if (fills.includes(key) && takesAnyText(tool, key)) args[key] ??= value;
    }
    const kept = Object.fromEntries(values.filter(([key]) => keep.includes(key)));
    if (Object.keys(kept).length > 0) links = { ...links, [name]: kept };
  }
  return links;
}

/** The arguments have been checked by now, so a link may fill only one that has no bounds. */
function takesAnyText({ inputSchema, ids }: ToolDefinition, name: string): boolean {
  const schema = member(propertiesOf(inputSchema), name);
  if (!isJsonObject(schema) || member(ids, name)) return false;
  return (
    [schema.type].flat().includes("string") && Object.keys(schema).every((key) => /^(type|description)$/.test(key))
  );
}

/** The ids of the folders that a person gave as ids or links, by the rule of the bundled package that has folders. */
export function folderIds(given: readonly string[], bundled: readonly Package[]): string[] {
  const [rule] = bundled.flatMap(({ definition: { resources = {}, ids = {} } }) =>
    Object.keys(resources).flatMap((kind) => (resources[kind]?.operations && ids[kind]) || []),
  );
  if (!rule) throw new SetupError("No package of this host has folders to confine calls to.");
  // An empty list could be meant as "nowhere", and must not come to mean "everywhere".
  if (!Array.isArray(given) || given.length === 0)
    throw new SetupError('"within" must be a list of at least one folder.');
  try {
    return given.map((folder) => reduceId(folder, rule, `The folder ${quoted(String(folder))}`).id);
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}

function reduceId(given: Json, rule: IdRule, label: string): { id: string; values: LinkValues } {
  const text = typeof given === "string" ? given.trim() : "";
  const link = rule.links && text.includes("/") ? readLink(text, rule.links) : undefined;
  if (link?.ambiguous) throw invalidParameters(`${label} is a link that holds more than one id. Give the id itself.`);
  const id = link?.id ?? text;
  const problem = problemWith(id, rule);
  if (problem) throw invalidParameters(`${label} ${problem}.`);
  return { id, values: link?.values ?? [] };
}

function problemWith(id: string, { characters, reserved = [], links }: IdRule): string | undefined {
  if (id === "") return "must not be empty";
  if (id.length > MAX_ID_LENGTH || /^\.+$/.test(id) || !consistsOf(id, characters)) {
    return links ? `must be an id, or a link to ${links.hosts.join(" or ")} that holds one` : "must be an id";
  }
  const isReserved = reserved.some((word) => word.length === id.length && word.toLowerCase() === id.toLowerCase());
  return isReserved ? `must be an id, and "${id}" is not one` : undefined;
}

/** ASCII letters and digits, and `others`. */
function consistsOf(id: string, others: string): boolean {
  for (const character of id) {
    const isAlphanumeric =
      ("0" <= character && character <= "9") ||
      ("a" <= character && character <= "z") ||
      ("A" <= character && character <= "Z");
    if (!isAlphanumeric && !others.includes(character)) return false;
  }
  return true;
}

/** Reads the id in a link. Undefined if the text is not a link of this rule, or holds no id. */
function readLink(text: string, rule: LinkRule): { id: string; ambiguous: boolean; values: LinkValues } | undefined {
  const { hosts, query = [] } = rule;
  const url = parseUrl(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  if (!url || !hosts.includes(url.host) || url.username || url.password) return undefined;
  const [id, ...others] = [...idsInPath(url.pathname, rule), ...query.flatMap((name) => url.searchParams.getAll(name))];
  if (id === undefined) return undefined;
  // A web app may show what the fragment names, and a second pasted link ends up inside the first.
  const holdsLink = hosts.some((host) => (url.pathname + url.search + url.hash).includes(`${host}/`));
  const ambiguous = holdsLink || [...others, ...idsInPath(url.hash.slice(1), rule)].some((other) => other !== id);
  // The fragment is where a web app notes the view that is open, so it comes last, and wins.
  const named = [...url.searchParams, ...new URLSearchParams(url.hash.slice(1))];
  return { id, ambiguous, values: [...new Map(named.filter(([, value]) => /^[\w.~-]+$/.test(value)))] };
}

/** Every id that a path can be read to name. */
function idsInPath(path: string, { after = [], lastAfter = [] }: LinkRule): string[] {
  const segments = path.split("/").filter((segment) => segment !== "");
  const next = segments.filter((_, at) => after.includes(segments[at - 1] ?? ""));
  const trail = segments.findIndex((segment) => lastAfter.includes(segment));
  if (trail < 0) return next;
  const rest = segments.slice(trail + 1);
  // A trail of ids has no marker inside it. With one, both of its ends count.
  const isMixed = rest.some((segment) => after.includes(segment) || lastAfter.includes(segment));
  return [...next, ...rest.slice(-1), ...(isMixed ? rest.slice(0, 1) : [])];
}
