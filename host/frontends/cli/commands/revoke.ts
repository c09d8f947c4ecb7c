import type { Command } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { loadPackages } from "../../../node/packages/load.ts";
import { type Grant, removeGrants } from "../../../state/grants/grants.ts";
import { couldCover, toolsMatching } from "../../../state/grants/scope.ts";
import { describeGrant } from "../../../state/grants/terms.ts";
import { parseName } from "../../../state/names.ts";
import { matchesPattern, parsePattern } from "../../../state/policy/pattern.ts";
import { addPackageOption } from "../options.ts";
import { addStoredOptions, printLine, type StoredFlags, withStore } from "../stored.ts";
import { collect } from "../values.ts";

interface Flags extends StoredFlags {
  readonly arg?: string[];
  readonly account?: string;
  readonly package?: string[];
}

export default function define(command: Command): void {
  command
    .description("Take back every grant that could cover the calls described, wider grants included.")
    .argument("<tool>", 'a capability id, or a pattern such as "*"', parsePattern)
    .option("--arg <name=value>", "keep grants that are for another value (repeatable)", collect)
    .option("--account <name>", "keep grants that are for another account", parseName);
  addStoredOptions(addPackageOption(command)).action(revoke);
}

async function revoke(pattern: string, flags: Flags): Promise<void> {
  const matches =
    flags.arg && (await toolsMatching(await loadPackages(flags.package, defaultHome()), pattern, flags.arg));
  const isMeant = (grant: Grant): boolean => {
    if (grant.user !== flags.user || !matchesPattern(pattern, grant.tool)) return false;
    const args = matches ? matches.find(({ tool }) => tool.id === grant.tool)?.args : {};
    return args !== undefined && couldCover(grant, args, flags.account);
  };
  const removed = await withStore(flags, (store) => removeGrants(store, isMeant));
  if (removed.length === 0) throw new SetupError("No grant matches. `toolcell status` lists them.");
  for (const grant of removed) printLine(`Revoked ${describeGrant(grant.tool, grant)}.`);
}
