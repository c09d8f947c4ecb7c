// The functions that package.ts may export.
import type { ClassType } from "../model.ts";
import { lookUp, lookUpExport } from "./names.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";
import type { Types } from "./types.ts";

const SIGNATURES = {
  beforeSend: { parameter: "RequestValues", result: "void" },
  explainError: { parameter: "Response", result: "string" },
};

export function hasHook(sources: Sources, packageFile: SourceFile, name: keyof typeof SIGNATURES): boolean {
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

export function readExtraOutput(sources: Sources, packageFile: SourceFile, types: Types): ClassType | undefined {
  const hook = lookUpExport(sources, packageFile, "extraOutput");
  if (!hook) return undefined;
  const returned = hook.node instanceof sources.ast.FunctionDeclaration && hook.node.signature.returnType;
  const type = returned && !returned.isNullable && types.read(hook.file, returned);
  if (type && type.kind === "class") return type;
  throw mistake(hook.file, hook.node, "extraOutput is a function that returns an instance of a class.");
}
