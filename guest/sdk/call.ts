// One call, from `execute` to its response.
import { returnFailure, returnSuccess } from "./abi";
import { Span, spanOf } from "./bytes";
import { caught, Failure, FailureKind } from "./failure";
import { runAction } from "./generated";
import { Argument } from "./json/argument";
import { Encoder } from "./json/encoder";
import { Reader } from "./json/reader";
import { isText, shapeAt } from "./json/shape";
import { Json, tryDecode } from "./json/value";

/** What the host says of a call, besides its arguments. */
class CallContext {
  capability_id: string = "";
  account: string | null = null;
  site: string | null = null;
  scopes: string[] | null = null;
  links: Map<string, Map<string, string>> | null = null;
}

let known: CallContext | null = null;
let given: Argument | null = null;

/** The call's argument, or its default. Null if it is absent. */
export function argument(name: string): Json | null {
  const bytes = spanOf(name);
  let found = given;
  while (found && !isText(bytes, found.name)) found = found.earlier;
  return changetype<Json | null>(found);
}

export function argumentNamed(text: u32): Json | null {
  let found = given;
  while (found && found.name !== text) found = found.earlier;
  return changetype<Json | null>(found);
}

/** By argument: what a pasted link held besides the id. */
export function links(): Map<string, Map<string, string>> {
  const found = context().links;
  return found ? found : new Map<string, Map<string, string>>();
}

/** The name of the account that the call acts as, if the host says. */
export function account(): string | null {
  return context().account;
}

/** The address that the person gave for `{site}`, with no slash at its end. */
export function site(): string | null {
  return context().site;
}

/** The scopes that the account was granted, if the host knows them. */
export function grantedScopes(): string[] | null {
  return context().scopes;
}

export function execute(params: usize, paramsSize: usize, hasContext: bool, text: usize, textSize: usize): usize {
  if (hasContext) known = tryDecode<CallContext>(new Span(text, text + textSize));
  const output = dispatch(new Span(params, params + paramsSize));
  const failure = caught();
  return failure ? returnFailure(failure) : returnSuccess(output);
}

export function readInput(params: Span, row: u32): usize {
  const reader = new Reader(params, true);
  const input = load<usize>(reader.readAll(shapeAt(row)));
  given = reader.given;
  return input;
}

/** Keeps a blank argument out of requests, for a host that has not removed it. Passes `input` on. */
export function omitBlank(input: usize, name: u32): usize {
  const blank = changetype<Argument | null>(argumentNamed(name));
  // Text 0 is empty, so no route finds the argument any more.
  if (blank !== null && changetype<Json>(blank).toString().trim() === "") blank.name = 0;
  return input;
}

export function writeOutput(output: usize, row: u32): Span {
  const encoder = new Encoder();
  encoder.writeOutput(shapeAt(row), output);
  return encoder.span();
}

function dispatch(params: Span): Span {
  const id = context().capability_id;
  // Only the part after the package's id counts, so a package can be packed under another id.
  const output = runAction(spanOf(id.substring(id.lastIndexOf(".") + 1)), params);
  if (output) return output;
  throw new Failure(FailureKind.Input, "unknown_capability", `The context names no action of this tool: "${id}".`);
}

function context(): CallContext {
  const found = known;
  return found ? found : new CallContext();
}
