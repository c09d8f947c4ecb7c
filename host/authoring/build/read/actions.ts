import { posix } from "node:path";
import type * as Ast from "assemblyscript";
import { SetupError } from "../../../core/common/failure.ts";
import type { JsonObject } from "../../../core/common/json.ts";
import { type Effect, isWrite, type Route, writes } from "../../../core/model/definition.ts";
import { type Action, audiencesOf, type ClassType, type PackageOptions } from "../model.ts";
import { type ActionOptions, actionOptions } from "../options.ts";
import { schemaOf } from "../schemas.ts";
import { docComment, oneLine } from "./comments.ts";
import { checkValue, evaluateAs, nodeAt } from "./constants.ts";
import type { Declaration, Declarations } from "./declarations.ts";
import { takeOptions } from "./declarations.ts";
import { lookUpExport, reachableFrom } from "./names.ts";
import { checkDeclaration, checkPayloads, checkReferences } from "./references.ts";
import { located, mistake, type SourceFile, type Sources } from "./sources.ts";
import type { Types } from "./types.ts";

export interface Reading {
  readonly sources: Sources;
  readonly types: Types;
  readonly declarations: Declarations;
  readonly options: PackageOptions;
  readonly extraOutput: ClassType | undefined;
}

const ORIGINS: JsonObject = { loop_run: "gated_unless_granted", product: "forbidden", automation: "forbidden" };
const SIGNATURE = "`export function run(input: Input): Output`, where Input and Output are classes";

export function readAction(reading: Reading, file: SourceFile): Action {
  const { sources, options: shared } = reading;
  const name = posix.basename(file.name);
  const run = lookUpExport(sources, file, "run");
  if (!/^[a-z][a-z0-9_]*$/.test(name)) throw new SetupError(located(file, 1, "Name an action's file in snake_case."));
  if (run?.file !== file || !(run.node instanceof sources.ast.FunctionDeclaration)) {
    throw new SetupError(located(file, 1, `An action has ${SIGNATURE}. Put shared code outside actions/.`));
  }
  const [input, output] = readSignature(reading, file, run.node);
  const [description = "", ...guidance] = docComment(file, run.node, false).paragraphs;
  if (description === "") throw mistake(file, run.node, "Give `run` a doc comment: a model chooses the action by it.");

  const node = takeOptions(sources, file, "action");
  const named = node ? takeNamedRoutes(sources, node) : undefined;
  const options: ActionOptions = node ? evaluateAs(sources, file, node, actionOptions) : {};
  const reached = [run.node, ...(named ? [named] : [])].flatMap((start) =>
    reachableFrom(sources, { file, node: start }),
  );
  const declarations = [...new Set(reached.flatMap((declared) => reading.declarations.get(declared.node) ?? []))];
  const { routes, services } = byName(name, declarations);
  const effects = [...new Set([...effectsOf(Object.values(routes), shared), ...(options.effects ?? [])])];
  const action: Action = {
    ...options,
    name,
    file,
    description: oneLine(description),
    guidance: guidance.join("\n\n"),
    input,
    output,
    fullOutput: { ...output, members: [...output.members, ...(reading.extraOutput?.members ?? [])] },
    routes,
    services: { ...services, ...options.services },
    effects,
    scopes: options.scopes ?? shared.credential?.scopes?.[effects.includes("external_write") ? "write" : "read"] ?? [],
    permission: options.permission ?? (writes(effects) ? "ask" : "allow"),
    visibility: options.visibility ?? "model",
    origins: { ...ORIGINS, ...shared.origins, ...options.origins },
  };
  for (const declaration of declarations) checkDeclaration(action, declaration);
  checkPayloads(action, run, declarations);
  if (node) checkOptions(sources, action, node);
  return action;
}

function checkOptions(sources: Sources, action: Action, node: Ast.Node): void {
  const { file, services, exclusive, omitBlank = [], examples = [] } = action;
  checkReferences(action, { file, node }, [services, [exclusive ?? [], omitBlank].flat().map((name) => `{${name}}`)]);
  const schema = schemaOf(action.input, "input");
  for (const [index, example] of examples.entries()) {
    checkValue(sources, file, nodeAt(sources, node, ["examples", index, "arguments"]), example.arguments, schema);
  }
}

function readSignature(
  { types, extraOutput }: Reading,
  file: SourceFile,
  run: Ast.FunctionDeclaration,
): [ClassType, ClassType] {
  const nodes = [...run.signature.parameters.map((parameter) => parameter.type), run.signature.returnType];
  const [input, output] = nodes.length === 2 ? nodes.map((node) => !node.isNullable && types.read(file, node)) : [];
  if (!input || !output || input.kind !== "class" || output.kind !== "class") {
    throw mistake(file, run, `An action has ${SIGNATURE}.`);
  }
  if (input.isUnion || output.isUnion)
    throw mistake(file, run, "An input or an output cannot be a union. Its members can.");
  if (input.members.some((member) => member.publicName === "action")) {
    throw mistake(file, run, 'An input cannot have a member "action": hosts refuse it.');
  }
  const added = output.members.find((own) => extraOutput?.members.some((it) => it.publicName === own.publicName));
  if (added) throw mistake(file, run, `extraOutput() adds "${added.publicName}" to every output already.`);
  return [input, output];
}

/** Takes `routes` out of an action's options, since routes are not constants. */
function takeNamedRoutes(sources: Sources, node: Ast.Expression): Ast.Node | undefined {
  if (!(node instanceof sources.ast.ObjectLiteralExpression)) return undefined;
  const index = node.names.findIndex((name) => name.text === "routes");
  if (index < 0) return undefined;
  node.names.splice(index, 1);
  return node.values.splice(index, 1)[0];
}

function byName(action: string, declarations: Declaration[]): Pick<Action, "routes" | "services"> {
  const routes: Record<string, Route> = {};
  const services: Record<string, JsonObject> = {};
  for (const declaration of declarations) {
    if (declaration.kind === "service")
      services[declaration.alias] = { ...services[declaration.alias], ...declaration.settings };
    else if (!Object.hasOwn(routes, declaration.name)) routes[declaration.name] = declaration.route;
    else
      throw mistake(
        declaration.file,
        declaration.node,
        `${action} uses another route named "${declaration.name}". Rename one.`,
      );
  }
  return { routes, services };
}

function effectsOf(routes: Route[], options: PackageOptions): Effect[] {
  const effects: Effect[] = routes.length > 0 ? ["network"] : [];
  if (audiencesOf(routes, options).length > 0) effects.push("use_secret");
  if (routes.some(isWrite)) effects.push("external_write");
  return effects;
}
