import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as Ast from "assemblyscript";
import { SetupError } from "../../../core/common/failure.ts";
import { SITE } from "../../../core/model/site.ts";
import { shippedPath } from "../../../node/paths.ts";
import type { ClassType, PackageModel, PackageOptions } from "../model.ts";
import { packageOptions } from "../options.ts";
import { readAction } from "./actions.ts";
import { checkValue, evaluate, evaluateAs, nodeAt } from "./constants.ts";
import { readCalls, readDeclarations, takeOptions } from "./declarations.ts";
import { isCore, lookUp, lookUpExport } from "./names.ts";
import { asUsedBy } from "./references.ts";
import { isPlainLibrary, located, mistake, type SourceFile, type Sources } from "./sources.ts";
import { Types } from "./types.ts";

/** The SDK's own classes that cross as JSON. */
const CORE_CLASSES = ["CallContext", "Empty", "HttpRequest", "ServiceFailure"];

/** Reads package.ts and actions/. Files that `sources` already holds, such as tests, are read with them. */
export function readPackageSource(projectDir: string, sources: Sources): PackageModel {
  const [packagePath, actionsDir] = [resolve(projectDir, "package.ts"), resolve(projectDir, "actions")];
  const names = existsSync(actionsDir) ? readdirSync(actionsDir).filter((name) => /^[^.]+\.ts$/.test(name)) : [];
  if (!existsSync(packagePath) || names.length === 0) {
    throw new SetupError(
      `${resolve(projectDir)} needs a package.ts and a file in actions/. \`toolcell new\` makes them.`,
    );
  }
  sources.sdk("index");
  const file = sources.load(packagePath);
  const actionFiles = names.sort().map((name) => sources.load(join(actionsDir, name)));
  const node = takeOptions(sources, file, "definePackage");
  if (!node) throw new SetupError(located(file, 1, "Call definePackage({ … }) here."));
  const options = readOptions(sources, file, node);
  if (options.credential) {
    const { auth, signIn } = options.credential;
    const schema = JSON.parse(readFileSync(shippedPath("schemas", "auth.v1.json"), "utf8"));
    checkValue(sources, file, nodeAt(sources, node, ["credential", "auth"]), { ...signIn, ...auth }, schema);
  }

  const types = new Types(sources, options);
  const ownFiles = [...sources.files.values()].filter((source) => !isCore(source) && !isPlainLibrary(source));
  const declarations = readDeclarations(sources, ownFiles, types, options);
  const extraOutput = readExtraOutput(sources, file, types);
  const actions = actionFiles.map((source) =>
    readAction({ sources, types, declarations, options, extraOutput }, source),
  );
  for (const source of ownFiles) readCalls(sources, source, types);
  for (const source of sources.files.values()) {
    for (const statement of source.statements) {
      if (!(statement instanceof sources.ast.ClassDeclaration)) continue;
      if (isPlainLibrary(source) && statement.decorators) continue;
      if (!isCore(source) || CORE_CLASSES.includes(statement.name.text))
        types.tryClass({ file: source, node: statement });
    }
  }
  return {
    options,
    file,
    hooks: {
      beforeSend: hasHook(sources, file, "beforeSend"),
      isError: hasHook(sources, file, "isError"),
      explainError: hasHook(sources, file, "explainError"),
    },
    extraOutput,
    actions,
    routes: [...declarations.values()].flatMap((it) => (it.kind === "route" ? [asUsedBy(actions, it)] : [])),
    classes: [...types.classes.values()],
  };
}

/** The options of `definePackage`, with the host's name for a person's site in the place of `{site}`. */
function readOptions(sources: Sources, file: SourceFile, node: Ast.Expression): PackageOptions {
  const { origin, credential } = evaluate(sources, file, node) as Partial<PackageOptions>;
  if (`${origin}`.includes("{") && (origin !== "https://{site}" || credential?.auth?.method !== "api_key")) {
    const usage =
      'write origin: "https://{site}", with a credential whose method is "api_key". Each person gives the whole address';
    throw mistake(file, nodeAt(sources, node, ["origin"]), `For a server that differs by person, ${usage} at login.`);
  }
  const options = evaluateAs(sources, file, node, packageOptions);
  return JSON.parse(JSON.stringify(options).replace(/(?<="(?:origin|url)":")https:\/\/\{site\}/g, SITE));
}

/** The hooks: functions that package.ts may export. */
const SIGNATURES = {
  beforeSend: { parameter: "RequestValues", result: "void" },
  isError: { parameter: "Response", result: "bool" },
  explainError: { parameter: "Response", result: "string" },
};

function hasHook(sources: Sources, packageFile: SourceFile, name: keyof typeof SIGNATURES): boolean {
  const hook = lookUpExport(sources, packageFile, name);
  if (!hook) return false;
  const { parameter, result } = SIGNATURES[name];
  const signature = hook.node instanceof sources.ast.FunctionDeclaration ? hook.node.signature : undefined;
  const [first, second] = signature?.parameters ?? [];
  const returned = signature?.returnType.range.toString() ?? "";
  const taken = first && lookUp(sources, hook.file, first.type.range.toString());
  if (taken?.node.name.text === parameter && !second && returned.startsWith(result)) return true;
  throw mistake(hook.file, hook.node, `${name} is a function that takes one ${parameter} and returns ${result}.`);
}

function readExtraOutput(sources: Sources, packageFile: SourceFile, types: Types): ClassType | undefined {
  const hook = lookUpExport(sources, packageFile, "extraOutput");
  if (!hook) return undefined;
  const returned = hook.node instanceof sources.ast.FunctionDeclaration && hook.node.signature.returnType;
  const type = returned && !returned.isNullable && types.read(hook.file, returned);
  if (type && type.kind === "class") return type;
  throw mistake(hook.file, hook.node, "extraOutput is a function that returns an instance of a class.");
}
