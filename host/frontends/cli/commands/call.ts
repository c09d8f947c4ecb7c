import { subscribe } from "node:diagnostics_channel";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { decodeExact, printableJson } from "../../../core/common/text.ts";
import type { Approval, ApprovalRequest } from "../../../core/gate/approval.ts";
import type { Origin } from "../../../core/model/definition.ts";
import { openHost } from "../../../node/open.ts";
import { bundledOwner } from "../../../node/packages/bundled.ts";
import { createEventDisplay } from "../events.ts";
import { addHostOptions, type HostFlags, hostOptions } from "../options.ts";
import { stopSignal } from "../stop.ts";

interface Flags extends HostFlags {
  readonly origin: Origin;
  readonly yes?: boolean;
  readonly trace?: boolean;
}

const INPUT_TAKEN = "toolcell: the parameters used up standard input. To be asked, give them as an argument.";

export default function define(command: Command): void {
  const origin = new Option("--origin <origin>", "who makes the call").choices(["loop_run", "product", "automation"]);
  addHostOptions(command)
    .description("Run one tool and print its result as JSON. Exits 0 if it succeeded, 1 if not.")
    .argument("<capability>", "a tool's id, as `toolcell list` shows it")
    .argument("[json]", "its parameters; - reads them from standard input", "{}")
    .addOption(origin.default("loop_run"))
    .option("--yes", "approve this one call")
    .option("--trace", "show each decision, request and log line on stderr")
    .action(call);
}

async function call(capability: string, json: string, flags: Flags): Promise<void> {
  spareTheOptimiser();
  const params = json === "-" ? await readStandardInput() : json;
  const { host, state } = await openHost({
    ...hostOptions(flags),
    packages: flags.package ?? bundledOwner(capability),
  });
  const approve = async (request: ApprovalRequest): Promise<Approval> => {
    if (flags.yes && state.policy.allowYes) return true;
    if (flags.yes) console.error("toolcell: the policy file does not let --yes approve a call.");
    if (json !== "-") return (await import("../prompt.ts")).askOnTerminal(request);
    if (process.stderr.isTTY) console.error(state.policy.allowYes ? `${INPUT_TAKEN} Or add --yes.` : INPUT_TAKEN);
    return "unasked";
  };
  // Closing cancels the call, which then cleans up, is audited and reports.
  stopSignal().then(() => host.close());
  const display = createEventDisplay(flags.trace ?? false);
  const result = await host.invoke(capability, params, {
    origin: flags.origin,
    account: flags.account,
    approve,
    onEvent: display.show,
  });
  display.clear();
  console.log(printableJson(result));
  process.exitCode = result.ok ? 0 : 1;
  await host.close();
}

/** Strictly, or a file in another encoding would be uploaded with its accents lost. */
async function readStandardInput(): Promise<string> {
  const bytes = await (await import("node:stream/consumers")).buffer(process.stdin);
  try {
    return decodeExact(bytes);
  } catch {
    throw new SetupError("The parameters on standard input are not UTF-8. Save them as UTF-8. Nothing was sent.");
  }
}

/**
 * V8 would start optimising undici's HTTP parser at its first use, and the exit would wait for that. The flag is set
 * only once connecting has begun, because after any change of flags Node compiles its own modules, such as TLS, anew.
 */
function spareTheOptimiser(): void {
  subscribe("undici:client:beforeConnect", () => {
    process.nextTick(setFlagsFromString, "--wasm-tiering-budget=100000000");
  });
}
