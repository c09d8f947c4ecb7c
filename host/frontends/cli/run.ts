// What `call` and `undo` share: a host for one batch, one question on the terminal, and the exit code.
import { type Command, Option } from "commander";
import type { Batch } from "../../core/call/batch.ts";
import type { InvokeOptions, Result } from "../../core/call/host.ts";
import type { StagedHost } from "../../core/call/runtime.ts";
import type { Approval } from "../../core/gate/approval.ts";
import type { CallOrigin } from "../../core/model/definition.ts";
import { openHost } from "../../node/open.ts";
import { createEventDisplay } from "./events.ts";
import { addHostOptions, type HostFlags, hostOptions } from "./options.ts";
import { stopSignal } from "./stop.ts";

export interface RunFlags extends HostFlags {
  readonly origin: CallOrigin;
  readonly yes?: boolean;
  readonly trace?: boolean;
  readonly user?: string;
  /** Whether standard input has carried the parameters. */
  readonly inputUsed?: boolean;
}

export function addRunOptions(command: Command): Command {
  const origin = new Option("--origin <origin>", "who makes the call").choices(["loop_run", "product", "automation"]);
  return addHostOptions(command)
    .addOption(origin.default("loop_run"))
    .option("--yes", "approve without asking, this once")
    .option("--trace", "show each decision, request and log line on stderr");
}

/** Runs the batch that `begin` gives. If nobody can be asked, its question is left waiting. */
export async function runBatch(
  flags: RunFlags,
  begin: (host: StagedHost, options: InvokeOptions) => Promise<Batch>,
): Promise<Result[]> {
  const { host, state } = await openHost(hostOptions(flags));
  // Closing cancels the calls, which then clean up, are audited and report.
  stopSignal().then(() => host.close());
  const display = createEventDisplay(flags.trace ?? false);
  try {
    const { origin, account, user } = flags;
    const batch = await begin(host, { origin, account, user, onEvent: display.show });
    if (batch.questions.length > 0) {
      if (flags.yes && !state.policy.allowYes) console.error("toolcell: the policy file does not let --yes approve.");
      const answer = (flags.yes && state.policy.allowYes) || (await ask(batch, flags));
      batch.answer(batch.questions.map(() => answer));
    }
    const results = await batch.run();
    process.exitCode = results.every((result) => result.ok) ? 0 : 1;
    return results;
  } finally {
    display.clear();
    await host.close();
  }
}

async function ask(batch: Batch, { inputUsed }: RunFlags): Promise<Approval> {
  if (!process.stderr.isTTY) return "unasked";
  const { askOnTerminal, openTerminal } = await import("./prompt.ts");
  const preview = await batch.preview().catch((error: unknown) => batch.fail(error));
  if (!preview) return "unasked";
  if (!inputUsed) return askOnTerminal(batch.questions, preview);
  const terminal = openTerminal();
  return terminal ? askOnTerminal(batch.questions, preview, terminal).finally(() => terminal.destroy()) : "unasked";
}
