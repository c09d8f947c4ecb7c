// Reads a module's text, which has one instruction a line.
const NAME = String.raw`\$(?:"(?:[^"\\]|\\.)*"|\S+)`;

/** Its groups are the head with the locals, the name, and the instructions. */
export const FUNCTION: RegExp = new RegExp(
  String.raw`^( \(func (${NAME}).*\n(?: {2}\(local .*\n)*)((?: {2}.*\n)*)`,
  "gm",
);
export const CALL: RegExp = new RegExp(String.raw`^ +call(?: (${NAME})|_indirect\b.*)`, "gm");

/** The functions that call each function. Indirect calls are under `undefined`. */
export type Callers = ReadonlyMap<string | undefined, readonly string[]>;

export function callersIn(text: string): Callers {
  const callers = new Map<string | undefined, string[]>();
  for (const [, , name = "", body = ""] of text.matchAll(FUNCTION)) {
    for (const callee of calleesOf(body)) callers.set(callee, [...(callers.get(callee) ?? []), name]);
  }
  return callers;
}

export function calleesOf(body: string): (string | undefined)[] {
  return [...new Set([...body.matchAll(CALL)].map((match) => match[1]))];
}

/** The bytes of a string of the text, given without its quotes. */
function bytesOf(escaped: string): Buffer {
  const controls: Readonly<Record<string, string>> = { t: "\t", n: "\n", r: "\r" };
  const characters = escaped.replace(/\\(?:([0-9a-f]{2})|(.))/g, (_all, hex, other) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (controls[other] ?? other),
  );
  return Buffer.from(characters, "latin1");
}

/** A function's name as the compiler gave it. */
export function plainName(name: string): string {
  return bytesOf(name.replace(/^\$"?|"$/g, "")).toString();
}

/** These functions, and then all that lead to them, nearest first. */
export function leadingTo(
  callers: Callers,
  names: readonly string[],
  passes = (_name: string): boolean => true,
): Set<string> {
  const found = new Set(names);
  for (const name of found) for (const caller of callers.get(name) ?? []) if (passes(caller)) found.add(caller);
  return found;
}
