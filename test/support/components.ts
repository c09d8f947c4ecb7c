// Tiny guests, written in WebAssembly text, that misbehave in one way each.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { componentEmbed, componentNew, parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { stringify } from "smol-toml";
import type { Permissions } from "../../host/core/model/definition.ts";

export const TOOL_WIT = readFileSync(new URL("../../wit/tool.wit", import.meta.url), "utf8");

/** A component from the text of a whole core module. */
export async function componentOf(wat: string, witSource = TOOL_WIT, options = {}): Promise<Uint8Array> {
  return componentNew(
    await componentEmbed({ binary: await parse(wat), witSource, world: "sandboxed-tool", ...options }),
  );
}

/** Two operands, pointer and length, for a constant string. Objects are written as JSON. */
export function text(value: string | object): string {
  return `(@text ${Buffer.from(typeof value === "string" ? value : JSON.stringify(value)).toString("hex")})`;
}

export const PARAMS = "(local.get $params) (local.get $paramsLength)";
export const CONTEXT = "(local.get $context) (local.get $contextLength)";
/** Where the result of the last `request` or `service` lies. */
export const REPLY = 128;

export function succeed(operands = text({})): string {
  return `(return (call $succeed ${operands}))`;
}

export function request(method: string, url: string, body?: string | object, headers: object = {}): string {
  const optional = body === undefined ? "(i32.const 0) (i32.const 0) (i32.const 0)" : `(i32.const 1) ${text(body)}`;
  const noTimeout = "(i32.const 0) (i32.const 0)";
  return `(call $http ${text(method)} ${text(url)} ${text(headers)} ${optional} ${noTimeout} (i32.const ${REPLY}))`;
}

export function service(alias: string, params: object = {}): string {
  return `(call $invoke ${text(alias)} ${text(params)} (i32.const ${REPLY}))`;
}

/** Succeeds with the body of the last reply, or fails as the request did. */
export const RELAY = "(return (call $relay))";
/** Succeeds with the last service's JSON, whether it is a result or a failure. */
export const RELAY_SERVICE = succeed(`(i32.load (i32.const ${REPLY + 4})) (i32.load (i32.const ${REPLY + 8}))`);

export interface GuestParts {
  /** More functions, globals, tables or segments. */
  readonly fields?: string;
  readonly imports?: string;
  /** Instructions that run first in the allocator. */
  readonly allocator?: string;
  /** The memory's initial size, and its maximum if it has one. */
  readonly pages?: number | string;
  readonly wit?: string;
}

const HOST_IMPORTS = [
  ["log", "$log", "(param i32 i32 i32)"],
  ["now-millis", "$now", "(result i64)"],
  ["workspace-read", "$workspace", "(param i32 i32 i32)"],
  ["http-request", "$http", `(param ${"i32 ".repeat(12)})`],
  ["tool-invoke", "$invoke", "(param i32 i32 i32 i32 i32)"],
  ["secret-exists", "$secret", "(param i32 i32) (result i32)"],
] as const;

/**
 * A guest whose `execute` runs these instructions, and succeeds with `{}` if they end. It has a spare local, `$i`.
 *
 *     guest(`${request("GET", "https://api.example.com/a")} ${RELAY}`)
 *     guest("(loop $forever (br $forever))")
 */
export function guest(execute: string, parts: GuestParts = {}): Promise<Uint8Array> {
  return componentOf(guestText(execute, parts), parts.wit);
}

export function guestText(execute: string, parts: GuestParts = {}): string {
  const { fields = "", imports = "", allocator = "", pages = 1 } = parts;
  const used = HOST_IMPORTS.filter(([, id]) => `${execute}${fields}${allocator}`.includes(`call ${id}`));
  let end = 1024;
  let data = "";
  const code = `
    (func $succeed (param i32 i32) (result i32)
      (i32.store (i32.const 16) (i32.const 0))
      (i32.store (i32.const 20) (local.get 0))
      (i32.store (i32.const 24) (local.get 1))
      (i32.const 16))
    (func $relay (result i32)
      (if (result i32) (i32.load8_u (i32.const ${REPLY}))
        (then (i32.const ${REPLY}))
        (else (call $succeed (i32.load (i32.const ${REPLY + 16})) (i32.load (i32.const ${REPLY + 20}))))))
    (func (export "cabi_realloc") (param i32 i32 i32) (param $size i32) (result i32)
      ${allocator}
      (global.get $heap)
      (global.set $heap (i32.and (i32.add (i32.add (global.get $heap) (local.get $size)) (i32.const 7)) (i32.const -8)))
      (if (i32.ge_u (i32.shr_u (global.get $heap) (i32.const 16)) (memory.size)) (then
        (drop (memory.grow (i32.sub (i32.add (i32.shr_u (global.get $heap) (i32.const 16)) (i32.const 1)) (memory.size)))))))
    (func (export "near:agent/tool@0.4.1#execute")
      (param $params i32) (param $paramsLength i32) (param i32) (param $context i32) (param $contextLength i32)
      (result i32) (local $i i32)
      ${execute}
      ${succeed()})
    (func (export "near:agent/tool@0.4.1#schema") (export "near:agent/tool@0.4.1#description") (result i32)
      (i32.add (call $succeed ${text({})}) (i32.const 4)))
    ${fields}`.replace(/\(@text (\w*)\)/g, (_, hex: string) => {
    data += `(data (i32.const ${end}) "${hex.replace(/../g, "\\$&")}")`;
    end += hex.length / 2;
    return `(i32.const ${end - hex.length / 2}) (i32.const ${hex.length / 2})`;
  });
  return `(module
    ${used.map(([name, id, type]) => `(import "near:agent/host@0.4.1" "${name}" (func ${id} ${type}))`).join("\n")}
    ${imports}
    (memory (export "memory") ${pages})
    (global $heap (mut i32) (i32.const ${(end + 8) & ~7}))
    ${code} ${data})`;
}

interface PackageParts {
  /** The package has one tool, `<id>.run`. */
  readonly id?: string;
  /** Members of the tool's table in the manifest, over the defaults. */
  readonly tool?: object;
  /** More members of the manifest, such as `auth`. */
  readonly manifest?: object;
  readonly inputSchema?: object;
  /** `toolcell.json`, which is left out by default. */
  readonly permissions?: Permissions;
  /** By default, a new temporary folder. */
  readonly folder?: string;
}

/** Writes a package around a component, and returns its folder. By default its tool may reach api.example.com. */
export function packageFolder(component: Uint8Array, parts: PackageParts = {}): string {
  const { id = "tiny", folder = mkdtempSync(join(tmpdir(), "toolcell-package-")) } = parts;
  const tool = {
    id: `${id}.run`,
    description: "Runs a tiny guest.",
    default_permission: "ask",
    effects: ["network"],
    origin_gate_matrix: { loop_run: "gated_unless_granted" },
    input_schema_ref: `schemas/${id}/run.input.v1.json`,
    network_targets: [{ scheme: "https", host_pattern: "api.example.com" }],
    ...parts.tool,
  };
  const manifest = {
    schema_version: "reborn.extension_manifest.v3",
    id,
    name: id,
    version: "0.1.0",
    description: "A tiny guest.",
    runtime: { kind: "wasm", module: `wasm/${id}.wasm` },
    tools: [tool],
    ...parts.manifest,
  };
  const files = {
    "manifest.toml": stringify(manifest),
    [`wasm/${id}.wasm`]: component,
    [`schemas/${id}/run.input.v1.json`]: JSON.stringify(parts.inputSchema ?? { type: "object" }),
    ...(parts.permissions && { "toolcell.json": JSON.stringify(parts.permissions) }),
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
