// A debug build marks each of the project's statements with a call to `noteCallSite(" at file:line")`. Lowering
// moves each mark to the paths by which a failure returns, so a fault collects the lines that it came through.
import { SDK } from "../read/sources.ts";

const FAILURE = `$${SDK}/failure/`;
const MARK = /^ +(i32\.const \d+\n +call \$~sdk\/failure\/noteCallSite)\n/m;
const CHECKS = "checkDivisor32, checkDivisor64, reachedUnreachable";

/** Exported only so that they are compiled. */
export const DEBUG_EXPORTS: string = `export { ${CHECKS} } from "./${SDK}/failure";`;

/** Makes the instructions that trap by themselves, in marked functions, fail like an `assert`. */
export function withCheckedTraps(body: string): string {
  if (!MARK.test(body)) return body;
  return body
    .replace(/^ +i(32|64)\.(?:div|rem)_[su]$/gm, (line, bits) => `  call ${FAILURE}checkDivisor${bits}\n${line}`)
    .replace(/^ +unreachable$/gm, (line) => `  call ${FAILURE}reachedUnreachable\n${line}`);
}

export function withoutDebugExports(text: string): string {
  return text.replace(new RegExp(`^ \\(export "(?:${CHECKS.replaceAll(", ", "|")})".*\\n`, "gm"), "");
}

/** A function's instructions in runs, each with the instructions of the mark before it. */
export function markedRuns(body: string): { readonly mark: string; readonly instructions: string }[] {
  const parts = ["", ...body.split(MARK)];
  return parts.flatMap((mark, index) => (index % 2 === 0 ? [{ mark, instructions: parts[index + 1] ?? "" }] : []));
}
