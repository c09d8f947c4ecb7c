// Mistakes that the compiler accepts, and that would otherwise show only when the action runs.
import type * as Ast from "assemblyscript";
import { SetupError } from "../../../core/common/failure.ts";
import { openValuesOf } from "../emit/route-code.ts";
import { JSON_TYPES } from "../messages.ts";
import type { DeclaredRoute, PackageModel } from "../model.ts";
import { isCore, lookUp, referenced, walk } from "../read/names.ts";
import { mistake, type SourceFile, type Sources } from "../read/sources.ts";
import { type Callers, callersIn, leadingTo, plainName } from "./text.ts";

const FOREIGN_IMPORT = /^ \(import "(?!abi")[^"]*" "([^"]*)" \(func (\S+)/m;
/** The compiler makes one of these for each type that it cannot itself tell how to read and write. */
const NAMED_SHAPE = /^~sdk\/json\/value\/shapeOfNamed<(.+?)(?:\|null)?>$/;

/** Each name that a handler gives to a route must be one that the route leaves open. */
export function checkGivenNames(sources: Sources, { routes }: PackageModel): void {
  for (const file of [...sources.files.values()].filter((it) => !isCore(it))) {
    for (const statement of file.statements) {
      walk(sources, statement, (node, ancestors) => {
        const target = referenced(sources, file, node, ancestors);
        const declared = target && routes.find((route) => route.node === target.node);
        if (declared) checkChain(sources, file, declared, ancestors);
      });
    }
  }
}

/** Follows `route.with("name", …).with(…)` outwards. */
function checkChain(
  sources: Sources,
  file: SourceFile,
  declared: DeclaredRoute,
  ancestors: readonly Ast.Node[],
  given: readonly string[] = [],
): void {
  const { PropertyAccessExpression, CallExpression, StringLiteralExpression } = sources.ast;
  const [access, call, ...outer] = ancestors;
  const isCall = access instanceof PropertyAccessExpression && call instanceof CallExpression;
  if (!isCall || call.expression !== access || !["with", "at", "request"].includes(access.property.text)) return;
  const [name] = call.args;
  const isLiteral = name instanceof StringLiteralExpression;
  const problem = isLiteral && problemWithName(declared, name.value, given);
  if (problem) throw mistake(file, name, problem);
  checkChain(sources, file, declared, outer, isLiteral ? [...given, name.value] : given);
}

function problemWithName(declared: DeclaredRoute, name: string, given: readonly string[]): string | undefined {
  const values = openValuesOf(declared.parsed);
  const open = [...values].flatMap(([short, places]) => (places.size > 1 ? [short, ...places] : [short]));
  const meant = open.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (meant && !open.includes(name))
    return `Write "${meant}". A header goes by its name in lower case, and any other value as the route spells it.`;
  if (!open.includes(name)) {
    const choices = open.length > 0 ? `It leaves open: ${open.join(", ")}.` : "It leaves nothing open.";
    return `The route "${declared.name}" takes no "${name}" from the handler. ${choices}`;
  }
  const places = [...(values.get(name) ?? [])];
  if (places.length < 2 || !given.includes(name)) return undefined;
  return `"${name}" is given twice, and would fill each place alike. Name each by its place: ${places.join(", ")}.`;
}

/** The compiled `text` may import only the host's functions, and turn only the model's classes into JSON. */
export function checkCompiled(sources: Sources, { classes }: PackageModel, text: string): void {
  const callers = callersIn(text);
  const [, imported, importer] = FOREIGN_IMPORT.exec(text) ?? [];
  if (importer) {
    const what = imported === "seed" ? "Math.random" : imported;
    const message = `This uses ${what}, which no host gives a tool. The SDK has log() and now().`;
    throw blame(sources, callers, importer, message);
  }
  for (const callee of callers.keys()) {
    const [, type] = NAMED_SHAPE.exec(plainName(callee ?? "")) ?? [];
    if (!callee || !type || classes.some(({ file, name }) => `${file.name}/${name}` === type)) continue;
    const name = type.replace(/[^<>,]*\//g, "");
    throw blame(sources, callers, callee, `This reads or writes "${name}" as JSON, which holds only ${JSON_TYPES}.`);
  }
}

/** Points at the nearest function or class of the project that leads to `callee`. */
function blame(sources: Sources, callers: Callers, callee: string, message: string): SetupError {
  for (const caller of leadingTo(callers, [callee])) {
    const [, path = "", name = ""] = /^([^<#]+)\/(\w+)/.exec(plainName(caller)) ?? [];
    const file = sources.files.get(path);
    const found = file && !isCore(file) && lookUp(sources, file, name);
    if (found) return mistake(found.file, found.node, message);
  }
  return new SetupError(message);
}
