import { SetupError } from "../../core/common/failure.ts";
import type { JsonObject } from "../../core/common/json.ts";
import { decodeText } from "../../core/common/text.ts";
import type { Effect, NetworkTarget, ToolDefinition } from "../../core/model/definition.ts";
import { checkDocument, parseToml } from "./documents.ts";

export const MANIFEST_FILE = "manifest.toml";
export const PERMISSIONS_FILE = "toolcell.json";
const MAX_MANIFEST_BYTES = 256 * 1024;

/** As `schemas/manifest.v1.json` has it. */
export interface Manifest {
  readonly id: string;
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly runtime: { readonly module: string };
  readonly tools?: readonly ManifestTool[];
  readonly auth?: Readonly<Record<string, JsonObject>>;
}

export interface ManifestTool {
  readonly id: string;
  readonly description: string;
  readonly default_permission: ToolDefinition["defaultPermission"];
  readonly visibility?: ToolDefinition["visibility"];
  readonly effects?: readonly Effect[];
  readonly origin_gate_matrix?: ToolDefinition["origins"];
  readonly input_schema_ref?: string;
  readonly output_schema_ref?: string;
  readonly prompt_doc_ref?: string;
  readonly credentials?: readonly ManifestCredential[];
  readonly network_targets?: readonly NetworkTarget[];
  readonly max_egress_bytes?: number;
  readonly standard_op?: string;
}

export interface ManifestCredential {
  readonly handle: string;
  readonly vendor: string;
  readonly scopes?: readonly string[];
  readonly required?: boolean;
  readonly audience: { readonly host: string; readonly port?: number };
  readonly injection: {
    readonly type: string;
    readonly name?: string;
    readonly prefix?: string;
    readonly username?: string;
  };
}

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
