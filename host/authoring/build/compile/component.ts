import { readFileSync } from "node:fs";
import { componentEmbed, componentNew } from "@bytecodealliance/jco-transpile/wasm-tools";
import { shippedPath } from "../../../node/paths.ts";
import { GENERATED, SDK } from "../read/sources.ts";
import type { Compilation } from "./asc.ts";
import { compileModule } from "./module.ts";

const HOST = "near:agent/host@0.4.1";
const TOOL = "near:agent/tool@0.4.1";
const ENTRY = `
  export { execute } from "./${SDK}/call";
  export { reallocate as cabi_realloc } from "./${SDK}/abi";
  export { schema, description } from "./${GENERATED}";`;

export async function compileComponent(compilation: Compilation): Promise<Uint8Array> {
  const binary = await compileModule(compilation, ENTRY, (text) => withPostReturn(withWitNames(text)));
  const witSource = readFileSync(shippedPath("wit", "tool.wit"), "utf8");
  return componentNew(await componentEmbed({ binary, witSource, world: "sandboxed-tool" }));
}

function withWitNames(text: string): string {
  return text
    .replace(/^ \(import "abi" "(\w+)"/gm, (_line, name: string) => ` (import "${HOST}" "${kebabCase(name)}"`)
    .replace(/^ \(export "(execute|schema|description)"/gm, ` (export "${TOOL}#$1"`);
}

function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, "-$&").toLowerCase();
}

/** Adds the function that resets the heap and every top-level variable after a call, for hosts that reuse an instance. */
function withPostReturn(text: string): string {
  const resets = [...text.matchAll(/^ \(global (.+?) \(mut \w+\) \((.+)\)\)$/gm)].map(
    ([, name, initial]) => `${initial} global.set ${name}`,
  );
  const reset = `(func (export "cabi_post_${TOOL}#execute") (param i32) ${resets.join(" ")} call $~start)`;
  return `${text.slice(0, text.lastIndexOf(")"))}${reset})`;
}
