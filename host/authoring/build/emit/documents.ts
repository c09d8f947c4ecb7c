// Every file of a package but its component.
import { stringify } from "smol-toml";
import type { JsonObject } from "../../../core/common/json.ts";
import {
  type Permissions,
  packageMembers,
  type Route,
  type ToolPermissions,
  toolMembers,
} from "../../../core/model/format.ts";
import {
  type Action,
  audiencesOf,
  isPayload,
  type PackageModel,
  type PackageOptions,
  type SourceRoute,
} from "../model.ts";
import { schemaDocument } from "../schemas.ts";
import { callerTypes } from "./caller-types.ts";

export function componentPath({ id }: PackageOptions): string {
  return `wasm/${id}.wasm`;
}

/** The text of each file, by path. */
export function documentsOf(model: PackageModel): Map<string, string> {
  const documents = new Map([
    ["manifest.toml", `${stringify(manifestOf(model)).trimEnd()}\n`],
    ["toolcell.json", formatted(permissionsOf(model))],
    ["types.d.ts", callerTypes(model)],
  ]);
  for (const action of model.actions) {
    const paths = pathsOf(model.options, action);
    documents.set(paths.input_schema_ref, formatted(schemaDocument(action.input, "input")));
    documents.set(paths.output_schema_ref, formatted(schemaDocument(action.fullOutput, "output")));
    documents.set(paths.prompt_doc_ref, promptOf(model.options, action));
  }
  return documents;
}

function formatted(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function pathsOf(
  { id }: PackageOptions,
  { name }: Action,
): Record<"input_schema_ref" | "output_schema_ref" | "prompt_doc_ref", string> {
  return {
    input_schema_ref: `schemas/${id}/${name}.input.v1.json`,
    output_schema_ref: `schemas/${id}/${name}.output.v1.json`,
    prompt_doc_ref: `prompts/${id}/${name}.md`,
  };
}

function manifestOf({ options, actions }: PackageModel): object {
  const { id, name, version, description, credential } = options;
  const usesCredential = credential && actions.some((action) => action.effects.includes("use_secret"));
  return {
    schema_version: "reborn.extension_manifest.v3",
    ...{ id, name, version, description },
    runtime: { kind: "wasm", module: componentPath(options) },
    tools: actions.map((action) => toolOf(options, action)),
    ...(usesCredential && { auth: { [credential.vendor]: credential.auth } }),
  };
}

function toolOf(options: PackageOptions, action: Action): object {
  const { credential, origin } = options;
  const routes = Object.values(action.routes);
  const reached = audiencesOf(routes, options);
  // An action that lists "use_secret" itself has the credential though none of its routes needs it.
  const audiences = reached.length === 0 && origin && action.effects.includes("use_secret") ? [origin] : reached;
  const others = routes.map((route) => new URL(route.url).origin).filter((target) => !audiences.includes(target));
  const redirects = routes.flatMap((route) => route.redirects ?? []).map((pattern) => `https://${pattern}`);
  const targets = [...new Set([...others, ...redirects])].map((target) => addressOf(target, "host_pattern"));
  const credentials =
    credential &&
    audiences.map((audience) => ({
      handle: credential.handle,
      vendor: credential.vendor,
      ...(action.scopes.length > 0 && { scopes: action.scopes }),
      audience: addressOf(audience, "host"),
      injection: credential.injection,
    }));
  return {
    id: `${options.id}.${action.name}`,
    description: action.description,
    effects: action.effects,
    default_permission: action.permission,
    visibility: action.visibility,
    ...pathsOf(options, action),
    origin_gate_matrix: action.origins,
    ...(targets.length > 0 && { network_targets: targets }),
    ...(credentials?.length && { credentials }),
  };
}

function addressOf(origin: string, hostKey: string): JsonObject {
  const { protocol, hostname, port } = new URL(origin);
  return { scheme: protocol.slice(0, -1), [hostKey]: hostname, ...(port !== "" && { port: Number(port) }) };
}

function permissionsOf({ options, actions }: PackageModel): Permissions {
  const { credential } = options;
  return {
    version: 1,
    requests_per_minute: options.requestsPerMinute,
    ...pick(options, packageMembers.shape),
    auth: credential?.signIn && { [credential.vendor]: credential.signIn },
    tools: Object.fromEntries(actions.map((action) => [`${options.id}.${action.name}`, toolPermissions(action)])),
  };
}

function toolPermissions(action: Action): ToolPermissions {
  const { routes, services, input } = action;
  const ids = input.members.flatMap(({ publicName, type }) =>
    "constraints" in type && type.constraints.id ? [[publicName, type.constraints.id]] : [],
  );
  const withheld = input.members.filter(isPayload).map((member) => member.publicName);
  return {
    routes: Object.fromEntries(Object.entries(routes).map(([name, route]) => [name, permissionOf(route)])),
    ...(Object.keys(services).length > 0 && { services }),
    ...(ids.length > 0 && { ids: Object.fromEntries(ids) }),
    ...(withheld.length > 0 && { withheld }),
    ...pick(action, toolMembers.shape),
  };
}

function pick(source: object, names: object): object {
  return Object.fromEntries(Object.entries(source).filter(([name]) => name in names));
}

/** A route as toolcell.json has it. Its redirects are in the manifest, and a part may have any filename. */
function permissionOf({ redirects, ...route }: SourceRoute): Route {
  return { ...route, parts: route.parts?.map((part) => ({ ...part, filename: undefined })) };
}

function promptOf({ id }: PackageOptions, action: Action): string {
  const examples = (action.examples ?? []).map(
    (example) => `- ${example.prompt}: \`${JSON.stringify(example.arguments)}\``,
  );
  const sections = [
    `# ${id}.${action.name}`,
    action.description,
    action.guidance,
    "The host selects the operation from the tool's id. Do not send `action`.",
    examples.length > 0 ? `## Examples\n\n${examples.join("\n")}` : "",
  ];
  return `${sections.filter((section) => section !== "").join("\n\n")}\n`;
}
