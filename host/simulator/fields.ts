// The `fields` parameter: `a,b`, `a/b` or `a.b`, `a(b,c)` and `*`.
import { DriveError } from "./errors.ts";

/** An empty mask selects the whole value. */
export type Mask = Map<string, Mask>;

export function parseMask(text: string): Mask {
  const tokens = text.match(/\w+|\S/g) ?? [];
  let position = 0;

  function skip(token: string): boolean {
    return tokens[position] === token && ++position > 0;
  }
  function readList(mask: Mask): void {
    do readPath(mask);
    while (skip(","));
  }
  function readPath(mask: Mask): void {
    const name = tokens[position++] ?? "";
    if (!/^(\w+|\*)$/.test(name)) throw badSelection(text);
    const inner: Mask = mask.get(name) ?? new Map();
    mask.set(name, inner);
    if (skip("/") || skip(".")) readPath(inner);
    else if (skip("(")) {
      readList(inner);
      if (!skip(")")) throw badSelection(text);
    }
  }

  const mask: Mask = new Map();
  readList(mask);
  if (position < tokens.length) throw badSelection(text);
  return mask;
}

/** Refuses a mask that names a field outside `known`, the mask of all that the resource has. */
export function checkMask(mask: Mask, known: Mask): void {
  if (known.has("*")) return;
  for (const [name, inner] of mask) {
    if (name === "*") continue;
    const knownInner = known.get(name);
    if (!knownInner) throw badSelection(name);
    checkMask(inner, knownInner);
  }
}

export function applyMask(value: unknown, mask: Mask): unknown {
  if (mask.size === 0 || mask.has("*") || typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => applyMask(element, mask));
  const members = value as Record<string, unknown>;
  return Object.fromEntries([...mask].map(([name, inner]) => [name, applyMask(members[name], inner)]));
}

function badSelection(selection: string): DriveError {
  return new DriveError(400, "invalidParameter", `Invalid field selection ${selection}`);
}
