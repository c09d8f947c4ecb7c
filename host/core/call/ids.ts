import { type JsonObject, member } from "../common/json.ts";
import { parseUrl } from "../common/url.ts";
import type { IdRule, ToolDefinition } from "../model/definition.ts";
import { invalidParameters } from "./params.ts";

const MAX_ID_LENGTH = 256;

/** By argument name, what else its link held. */
type Links = Record<string, Record<string, string>>;

/** Rewrites each id argument as one plain id, by the rules that the package declares. */
export function reduceIds(args: JsonObject, tool: ToolDefinition): Links | undefined {
  let links: Links | undefined;
  for (const name in tool.ids) {
    const given = member(args, name);
    if (given === undefined) continue;
    const rule = tool.ids[name] as IdRule;
    const text = typeof given === "string" ? given.trim() : "";
    const link = rule.links && text.includes("/") ? readLink(text, rule.links) : undefined;
    const id = link?.id ?? text;
    const problem = problemWith(id, rule);
    if (problem) throw invalidParameters(`"${name}" ${problem}.`);
    args[name] = id;
    if (link && Object.keys(link.kept).length > 0) links = { ...links, [name]: link.kept };
  }
  return links;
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

function readLink(
  text: string,
  { hosts, after = [], query = [], keep = [] }: NonNullable<IdRule["links"]>,
): { id: string; kept: Record<string, string> } | undefined {
  const url = parseUrl(/^https?:\/\//i.test(text) ? text : `https://${text}`);
  if (!url || !hosts.includes(url.host) || url.username || url.password) return undefined;
  const segments = url.pathname.split("/");
  const marker = segments.findIndex((segment) => after.includes(segment));
  const ids =
    marker >= 0 ? segments.slice(marker + 1, marker + 2) : query.flatMap((name) => url.searchParams.getAll(name));
  const [id] = ids;
  if (id === undefined || ids.some((other) => other !== id)) return undefined;
  const kept = [...url.searchParams].filter(([name, value]) => keep.includes(name) && /^[\w.~-]+$/.test(value));
  return { id, kept: Object.fromEntries(kept) };
}
