import { SetupError } from "../../core/common/failure.ts";
import { decodeText } from "../../core/common/text.ts";
import { checkDocument, parseToml } from "./documents.ts";
import type { Manifest, ManifestTool } from "./manifest-format.ts";

export const MANIFEST_FILE = "manifest.toml";
export const PERMISSIONS_FILE = "toolcell.json";
const MAX_MANIFEST_BYTES = 256 * 1024;

export async function parseManifest(bytes: Uint8Array | undefined): Promise<Manifest> {
  if (!bytes) throw new SetupError(`There is no ${MANIFEST_FILE} at its root.`);
  if (bytes.length > MAX_MANIFEST_BYTES) throw new SetupError(`${MANIFEST_FILE} is larger than 256 KiB.`);
  const text = decodeText(bytes);
  return checkDocument<Manifest>(await parseToml(text, MANIFEST_FILE), "manifest.v1.json", MANIFEST_FILE, text);
}

/** Every other file that the manifest names. */
export function referencedPaths({ runtime, tools = [] }: Manifest): string[] {
  return [...new Set([runtime.module, ...tools.flatMap(documentPaths)])];
}

export function documentPaths(tool: ManifestTool): string[] {
  return [tool.input_schema_ref, tool.output_schema_ref, tool.prompt_doc_ref].filter((path) => path !== undefined);
}
