// Questions go to stderr, and answers count only from a terminal: piped input is never consent.
import { createInterface } from "node:readline";
import type { Approval, ApprovalRequest } from "../../core/gate/approval.ts";
import { ALWAYS_MEANS, approvalQuestion } from "../../state/grants/question.ts";
import { createQueues } from "../../state/store/queue.ts";

const inTurn = createQueues();

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Once, always or no. Anything but a clear yes is no. */
export async function askOnTerminal(request: ApprovalRequest): Promise<Approval> {
  if (!canAsk()) return "unasked";
  const choices = request.canRemember ? `${ALWAYS_MEANS}\n[o]nce, [a]lways or [N]o? ` : "[o]nce or [N]o? ";
  const answer = (await askLine(`${approvalQuestion(request)}\n${choices}`, { signal: request.signal })) ?? "";
  if (request.canRemember && /^a(lways)?$/i.test(answer)) return "always";
  return /^(o|once|y|yes)$/i.test(answer);
}

/** False when there is no terminal. `question` must already be safe to show. */
export async function confirm(question: string): Promise<boolean> {
  return canAsk() && /^y(es)?$/i.test((await askLine(`${question} [y/N] `)) ?? "");
}

/** One trimmed line from the terminal. Undefined after Ctrl-C, Ctrl-D or `signal`. */
export function askLine(
  question: string,
  { signal, hidden }: { signal?: AbortSignal; hidden?: boolean } = {},
): Promise<string | undefined> {
  return inTurn("terminal", async () => {
    if (signal?.aborted) return undefined;
    const promptStart = question.lastIndexOf("\n") + 1;
    const output = hidden ? undefined : process.stderr;
    const terminal = createInterface({ input: process.stdin, output, terminal: true, signal });
    process.stderr.write(hidden ? question : question.slice(0, promptStart));
    const answer = await new Promise<string | undefined>((resolve) => {
      terminal.once("close", () => resolve(undefined)).question(question.slice(promptStart), resolve);
    });
    terminal.close();
    if (hidden || answer === undefined) process.stderr.write("\n");
    return answer?.trim();
  });
}
