import { messageOf, SetupError } from "../../core/common/failure.ts";
import { isJsonObject, type JsonObject, member } from "../../core/common/json.ts";
import { MIB } from "../../core/common/limits.ts";
import { parseJson } from "../../core/common/parse.ts";
import { decodeText } from "../../core/common/text.ts";
import type { Package, PackageDefinition, Permissions, ToolDefinition, Trust } from "../../core/model/definition.ts";
import { checkSchemaShape } from "../../core/schema/shape.ts";
import { sha256 } from "../sha256.ts";
import { checkDocument } from "./documents.ts";
import { documentPaths, MANIFEST_FILE, PERMISSIONS_FILE, parseManifest } from "./manifest.ts";
import type { Manifest } from "./manifest-format.ts";
import type { PackageFiles } from "./read.ts";
import { defineTool, whyUnusable } from "./tool.ts";

const MAX_TEXT_BYTES = MIB;
const MAX_DOCUMENTS_BYTES = 8 * MIB;
const USED_KEYS = "schema_version id name version description trust metadata runtime tools auth".split(" ");

/** All that parsing finds, in a form that can be stored. */
export interface PackageIndex {
  readonly definition: PackageDefinition;
  readonly componentPath: string;
}

/** Parses and checks a package, but for its component, which the sandbox checks when it first runs. */
export async function parsePackage(files: PackageFiles, trust: Trust): Promise<Package> {
  return packageOf(await indexPackage(files), files, trust);
}

/** Makes a package from files in memory, so that what was checked is what runs, whatever happens to its folder. */
export function packageOf({ definition, componentPath }: PackageIndex, files: PackageFiles, trust: Trust): Package {
  const component = fileOf(files, componentPath);
  return { definition, trust, component: async () => component };
}

export async function indexPackage(files: PackageFiles): Promise<PackageIndex> {
  const manifest = await parseManifest(files.get(MANIFEST_FILE));
  const permissions = await parsePermissions(files, manifest);
  const component = fileOf(files, manifest.runtime.module);
  checkDocumentsSize(files, manifest);
  const leftOut = Object.keys(manifest)
    .filter((key) => !USED_KEYS.includes(key))
    .map((key) => `[${key}] is not used by Toolcell.`);
  const tools: ToolDefinition[] = [];
  for (const declared of manifest.tools ?? []) {
    const reason = whyUnusable(declared);
    if (reason) {
      leftOut.push(`${declared.id} is left out: ${reason}.`);
      continue;
    }
    if (tools.some((tool) => tool.id === declared.id)) throw new SetupError(`${declared.id} is declared twice.`);
    const { input_schema_ref: input, output_schema_ref: output, prompt_doc_ref: prompt } = declared;
    if (input === undefined) throw new SetupError(`${declared.id} has no input_schema_ref.`);
    const documents = {
      inputSchema: await schemaOf(files, input),
      outputSchema: output === undefined ? undefined : await schemaOf(files, output),
      prompt: prompt === undefined ? undefined : textOf(files, prompt),
    };
    tools.push(defineTool(declared, documents, manifest, permissions));
  }
  const { id, name, version, description, auth = {} } = manifest;
  const { version: _, tools: _tools, auth: signIn = {}, requests_per_minute, ...members } = permissions ?? {};
  const recipes = Object.entries(auth).map(([vendor, recipe]) => [vendor, { ...member(signIn, vendor), ...recipe }]);
  return {
    componentPath: manifest.runtime.module,
    definition: {
      throttled: {},
      ...members,
      id,
      name,
      version,
      description,
      digest: digestOf(files),
      componentDigest: sha256(component),
      tools,
      auth: Object.fromEntries(recipes),
      requestsPerMinute: requests_per_minute,
      leftOut,
    },
  };
}

/** The hash of what `sha256sum` prints for the files in order of path, so anyone can check it. */
export function digestOf(files: PackageFiles): string {
  const paths = [...files.keys()].sort();
  return sha256(paths.map((path) => `${sha256(fileOf(files, path))}  ${path}\n`).join(""));
}

/** Bounds the size of schemas and prompts. A file counts for each tool that names it, since each gets a copy. */
function checkDocumentsSize(files: PackageFiles, { tools = [] }: Manifest): void {
  const size = tools.flatMap(documentPaths).reduce((sum, path) => sum + (files.get(path)?.length ?? 0), 0);
  if (size > MAX_DOCUMENTS_BYTES)
    throw new SetupError("Its tools' schemas and prompts are larger than 8 MiB together.");
}

async function parsePermissions(files: PackageFiles, manifest: Manifest): Promise<Permissions | undefined> {
  if (!files.has(PERMISSIONS_FILE)) return undefined;
  const text = textOf(files, PERMISSIONS_FILE);
  const value = await parseJson(text, PERMISSIONS_FILE);
  const permissions = await checkDocument<Permissions>(value, "permissions.v1.json", PERMISSIONS_FILE, text);
  const stray = Object.keys(permissions.tools).find((id) => !manifest.tools?.some((tool) => tool.id === id));
  if (stray !== undefined) throw new SetupError(`${PERMISSIONS_FILE} names ${stray}, which the manifest does not.`);
  return permissions;
}

async function schemaOf(files: PackageFiles, path: string): Promise<JsonObject> {
  const schema = await parseJson(textOf(files, path), path);
  if (!isJsonObject(schema)) throw new SetupError(`${path} must hold a JSON object.`);
  try {
    checkSchemaShape(schema);
  } catch (error) {
    throw new SetupError(`${path}: ${messageOf(error)}.`);
  }
  return schema;
}

function textOf(files: PackageFiles, path: string): string {
  const bytes = fileOf(files, path);
  if (bytes.length > MAX_TEXT_BYTES) throw new SetupError(`${path} is larger than 1 MiB.`);
  return decodeText(bytes);
}

function fileOf(files: PackageFiles, path: string): Uint8Array {
  const bytes = files.get(path);
  if (!bytes) throw new SetupError(`${MANIFEST_FILE} names ${path}, which is missing.`);
  return bytes;
}
