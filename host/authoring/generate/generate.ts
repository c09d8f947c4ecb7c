// `toolcell new --from`: a project from the description of an API. It reads that one file, and fetches nothing.
import { SetupError } from "../../core/common/failure.ts";
import { printable } from "../../core/common/text.ts";
import { createProject, newPackageId } from "../build/scaffold.ts";
import { type Api, type ReadOptions, Unsupported } from "./api.ts";
import { choose } from "./choose.ts";
import { readDiscovery } from "./read/discovery.ts";
import { readDocument, serverOf } from "./read/document.ts";
import { readOpenApi } from "./read/openapi.ts";
import { actionFiles, type PlannedAction } from "./write/actions.ts";
import { packageFile, vendorOf } from "./write/package.ts";
import { planRequest } from "./write/request.ts";

export interface GenerateOptions {
  /** The description's file. */
  readonly from: string;
  readonly include?: readonly string[] | undefined;
  /** Replaces the server that the description names. */
  readonly server?: string | undefined;
}

/** Its sentences quote the description, so make them printable before they go to a terminal. */
export interface Generated {
  readonly id: string;
  readonly actions: readonly string[];
  /** Undefined if there is no sign-in. */
  readonly vendor: string | undefined;
  /** Each operation that was chosen but has no action, and why. */
  readonly leftOut: readonly string[];
  readonly notes: readonly string[];
}

const SCOPES_NOTE = "Each action asks for the narrowest scope that its method lists. Edit `scopes` to use another.";

export function generateProject(folder: string, options: GenerateOptions): Generated {
  const id = newPackageId(folder);
  const api = readApi(options);
  const actions: PlannedAction[] = [];
  const leftOut: string[] = [];
  for (const { name, method, path, read } of api.operations) {
    try {
      const operation = read();
      actions.push({ name, operation, request: planRequest(operation, api) });
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      leftOut.push(`${name} (${method} ${path}): ${error.message}.`);
    }
  }
  if (actions.length === 0)
    throw new SetupError(["No operation can become an action:", ...leftOut.map(printable)].join("\n  "));
  createProject(folder, "generated", actionFiles(actions).set("package.ts", packageFile(id, api, actions)));
  return {
    id,
    actions: actions.map(({ name }) => name),
    vendor: api.signIn && vendorOf(id, api),
    leftOut,
    notes: [
      ...api.notes,
      ...(api.signIn?.kind === "google" ? [SCOPES_NOTE] : []),
      ...actions.flatMap(({ name, request }) => request.notes.map((note) => `${name}: ${note}.`)),
    ],
  };
}

function readApi({ from, include = [], server: given }: GenerateOptions): Api {
  const server = given === undefined ? undefined : serverOf(given);
  if (given !== undefined && !server)
    throw new SetupError("--server takes an https URL, as in https://api.example.com/v1");
  const document = readDocument(from);
  const options: ReadOptions = { server, choose: (operations) => choose(operations, include) };
  if (typeof document.openapi !== "object" && /^3(\.[01]\b|$)/.test(`${document.openapi}`))
    return readOpenApi(document, options);
  if (document.discoveryVersion || document.kind === "discovery#restDescription")
    return readDiscovery(document, options);
  if (document.swagger)
    throw new SetupError(`${from} is Swagger 2. Convert it to OpenAPI 3 first, as with swagger2openapi.`);
  throw new SetupError(`${from} is not OpenAPI 3.0 or 3.1, nor a Google discovery document.`);
}
