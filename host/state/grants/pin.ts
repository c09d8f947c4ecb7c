// Ties a grant to what the person agreed to, so that an update cannot widen it.
import { tryParseJson } from "../../core/common/json.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";

/**
 * The members of a tool that say what it can do. The first release stored a tool's whole definition as its pin, so this
 * is also the shape of those pins, and must go on matching them.
 */
interface Declaration {
  readonly effects: readonly string[];
  readonly sensitive?: boolean;
  readonly credentials: readonly { readonly vendor: string; readonly scopes: readonly string[] }[];
  readonly services?: object;
  readonly routes?: Readonly<Record<string, { readonly method: string; readonly url: string }>>;
}

/** The digest of the package. For a bundled one, which changes with every release, a JSON list of the tool's powers. */
export function pinOf(owner: Package, tool: ToolDefinition): string {
  return owner.trust === "bundled" ? JSON.stringify(powersOf(tool)) : owner.definition.digest;
}

/** Whether a grant with this pin still holds. A bundled tool may change in any way that gains it no power. */
export function pinHolds(pin: string, owner: Package, tool: ToolDefinition): boolean {
  if (owner.trust !== "bundled") return pin === owner.definition.digest;
  const agreed = powersIn(pin);
  return agreed !== undefined && powersOf(tool).every((power) => agreed.includes(power));
}

/** These texts are stored, so rewording one voids grants. */
function powersOf({ effects, sensitive, credentials, services = {}, routes = {} }: Declaration): string[] {
  const writes = Object.values(routes).filter(({ method }) => method !== "GET" && method !== "HEAD");
  const powers = [
    ...effects.map((effect) => `effect ${effect}`),
    ...(sensitive ? ["sensitive"] : []),
    ...credentials.flatMap(({ vendor, scopes }) => [`account ${vendor}`, ...scopes.map((scope) => `scope ${scope}`)]),
    ...Object.keys(services).map((alias) => `service ${alias}`),
    ...writes.map(({ method, url }) => `${method} ${url.replace(/\{[^}]*\}/g, "{}")}`),
  ];
  return [...new Set(powers)].sort();
}

/** Undefined for a digest. */
function powersIn(pin: string): readonly string[] | undefined {
  const stored = tryParseJson<string[] | Declaration>(pin);
  if (Array.isArray(stored)) return stored;
  return stored?.effects && powersOf(stored);
}
