// Makes `throw` work, since AssemblyScript has no exceptions. Only the SDK catches. See guest/sdk/failure.ts.
import { markedRuns, withCheckedTraps } from "./call-sites.ts";
import { CALL, calleesOf, callersIn, FUNCTION, leadingTo } from "./text.ts";

const FAILURE = "$~sdk/failure/";
const RAISERS = [`${FAILURE}Failure#raise`, `${FAILURE}trap`];

/** After every call that may fail, adds "if it failed, return". Takes text with one instruction a line. */
export function lowerFailures(compiled: string): string {
  const text = compiled.replace(FUNCTION, (_whole, head: string, _name, body: string) => head + withCheckedTraps(body));
  const failing = failingFunctions(text);
  return text.replace(FUNCTION, (whole, head: string, name: string, body: string) => {
    if (!failing.has(name) || RAISERS.includes(name) || calleesOf(body).includes(`${FAILURE}caught`)) return whole;
    const runs = markedRuns(body).map(({ mark, instructions }) =>
      instructions.replace(CALL, (call, callee: string | undefined) => `${call} ${check(callee, failing, mark)}`),
    );
    const result = /\(result (\w+)\)/.exec(head)?.[1];
    const zero = result === "v128" ? "v128.const i64x2 0 0" : result ? `${result}.const 0` : "";
    return `${head}  block $failed\n${runs.join("")}  return end ${zero}\n`;
  });
}

function check(callee: string | undefined, failing: ReadonlySet<string>, mark: string): string {
  if (callee !== undefined && !failing.has(callee)) return "";
  if (RAISERS.includes(callee ?? "")) return `${mark} br $failed`;
  return `global.get ${FAILURE}pending ${mark === "" ? "br_if $failed" : `if ${mark} br $failed end`}`;
}

/** The functions that may fail. The allocator is left out: running out of memory stays a trap. */
function failingFunctions(text: string): Set<string> {
  const callers = callersIn(text);
  const mayFail = (name: string): boolean => !name.startsWith("$~lib/rt/");
  return leadingTo(callers, [...RAISERS, ...(callers.get(undefined) ?? []).filter(mayFail)], mayFail);
}
