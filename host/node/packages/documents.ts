// Files that people write: read as editors save them, or refused with the place of the fault.
import { messageOf, SetupError } from "../../core/common/failure.ts";
import type { Json } from "../../core/common/json.ts";
import { parseBounded } from "../../core/common/strict-json.ts";
import { checkWith } from "../../core/schema/check.ts";
import { requireShipped } from "../paths.ts";

export async function parseToml(text: string, source: string): Promise<Json> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    return parseBounded(JSON.stringify(parse(text.replace(/^\uFEFF/, ""))));
  } catch (error) {
    const place = error instanceof TomlError ? ` at line ${error.line}, column ${error.column}` : "";
    const hint = text.includes("\0") ? ". Save it as UTF-8, not UTF-16" : "";
    throw new SetupError(`${source}: ${messageOf(error).split("\n")[0]}${place}${hint}.`);
  }
}

/** Checks a parsed file against one of Toolcell's own `schemas/`. Its `text` lets a fault name its line. */
export async function checkDocument<T>(value: Json, schemaFile: string, source: string, text: string): Promise<T> {
  const fault = checkWith(requireShipped("dist", "formats", `${schemaFile}.cjs`).validate)(value);
  if (!fault) return value as T;
  const line = source.endsWith(".toml") ? tomlLineOf(fault.path, text) : await jsonLineOf(fault.path, text);
  throw new SetupError(`${source}: ${fault.message}${line ? ` (near line ${line})` : ""}.`);
}

async function jsonLineOf(path: readonly string[], text: string): Promise<number | undefined> {
  const { findNodeAtLocation, parseTree } = await import("jsonc-parser");
  let node = parseTree(text);
  for (const name of path)
    node = (node && findNodeAtLocation(node, [node.type === "array" ? Number(name) : name])) ?? node;
  return node && text.slice(0, node.offset).split("\n").length;
}

/** The TOML parser keeps no positions, so this follows the path through the lines that name each step. */
function tomlLineOf(path: readonly string[], text: string): number | undefined {
  const lines = text.split("\n").map((line) => line.replace(/[\s"']/g, ""));
  let at = -1;
  for (const [step, name] of path.entries()) {
    const isIndex = /^\d+$/.test(name);
    const table = `[[${path
      .slice(0, step)
      .filter((part) => !/^\d+$/.test(part))
      .join(".")}]]`;
    const names = (line: string): boolean =>
      isIndex
        ? line.startsWith(table)
        : !line.startsWith("#") && `.${line}`.replace(/[[{,]/g, ".").replace(/[\]=]/g, ".").includes(`.${name}.`);
    const found = lines.flatMap((line, number) => (number >= at && names(line) ? [number] : []));
    at = found[isIndex ? Number(name) : 0] ?? at;
  }
  return at < 0 ? undefined : at + 1;
}
