import type { Command } from "commander";
import { checkInstallable, install } from "../../../authoring/install/install.ts";
import { changes, report } from "../../../authoring/install/report.ts";
import { type Candidate, readCandidate } from "../../../authoring/install/source.ts";
import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";
import { LOCAL_USER } from "../../../core/model/call.ts";
import { originWords, SITE } from "../../../core/model/site.ts";
import { cacheFolder } from "../../../node/home/cache.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { installedIds, loadInstalled } from "../../../node/packages/installed.ts";
import { checkComponent } from "../../../node/sandbox/index.ts";
import { acceptanceOf, accountsWantedBy } from "../../../state/accounts/acceptance.ts";
import type { Account } from "../../../state/accounts/account.ts";
import { openState } from "../../../state/open.ts";
import { addStoreOption, runnable } from "../options.ts";
import { canAsk, confirm } from "../prompt.ts";

interface Flags {
  readonly yes?: boolean;
  readonly digest?: string;
  readonly store?: string;
}

export default function define(command: Command): void {
  addStoreOption(command)
    .description("Show what a package may do, ask, and install or update it. None of its scripts is run.")
    .argument("<package>", "a folder, a zip, a .tgz or an npm package (name, name@version or npm:name)")
    .option("--yes", "install without asking")
    .option("--digest <sha256>", "refuse the package unless it has this digest")
    .action(run);
}

async function run(spec: string, flags: Flags): Promise<void> {
  const home = defaultHome();
  const candidate = await readCandidate(spec);
  const { id, digest } = candidate.definition;
  if (flags.digest !== undefined && flags.digest.trim().toLowerCase() !== digest) {
    throw new SetupError(`The digest of ${spec} is ${digest}, not the one given. Nothing was installed.`);
  }
  checkInstallable(home, candidate);
  await checkComponent(candidate, { cacheDir: cacheFolder(home) });
  const state = await openState({ home, store: flags.store, packages: [] });
  try {
    console.log(`${report(candidate, { from: candidate.from })}\n`);
    if (installedIds(home).includes(id)) console.log(`${await changesSinceInstalled(home, candidate)}\n`);
    if (flags.yes && !state.policy.allowYes) console.error("toolcell: the policy file does not let --yes approve.");
    const unasked = flags.yes === true && state.policy.allowYes;
    if (!unasked && !(await confirm(`Install ${id}?`))) {
      const advice = canAsk() ? "" : ` Run this in a terminal${state.policy.allowYes ? ", or add --yes" : ""}.`;
      throw new SetupError(`Nothing was installed.${advice}`);
    }
    const accounts = await accountsWantedBy(state.store, candidate.definition);
    const withAccounts = accounts.length > 0 && (await confirmAccounts(accounts, candidate, unasked));
    const ended = await install(home, state.store, candidate, withAccounts);
    console.log(`Installed ${id}. A running MCP server offers it after a restart.`);
    if (ended.length > 0)
      console.log(`Ended the earlier version's grants: ${ended.map(({ tool }) => tool).join(", ")}.`);
    const vendors = Object.keys(candidate.definition.auth);
    for (const vendor of vendors.filter((name) => !withAccounts || !accounts.some((a) => a.vendor === name))) {
      console.log(runnable(`It has no ${vendor} account yet. Run: toolcell login ${vendor} --package ${id}`, flags));
    }
  } finally {
    await state.close();
  }
}

function changesSinceInstalled(home: string, candidate: Candidate): Promise<string> {
  return loadInstalled(home, candidate.definition.id).then(
    (old) =>
      old.definition.digest === candidate.definition.digest ? "It is installed already." : changes(old, candidate),
    () => "The installed copy is damaged, so there is nothing to compare with. It will be replaced.",
  );
}

/** Asks whether the package may use these accounts. `--yes` allows only servers that they already go to. */
async function confirmAccounts(accounts: readonly Account[], candidate: Candidate, unasked: boolean): Promise<boolean> {
  let goesSomewhereNew = false;
  console.log("It asks to use accounts that you have stored:");
  for (const { vendor, name, user, identity, accepted, site } of accounts) {
    const who = [identity, user !== LOCAL_USER && `user ${user}`].filter(Boolean).join(", ");
    for (const audience of acceptanceOf(candidate, vendor).audiences) {
      const isNew = !accepted.some(({ audiences }) => audiences.includes(audience));
      goesSomewhereNew ||= isNew;
      const caution = isNew ? ", WHERE IT HAS NEVER BEEN SENT. Whoever runs that server could then act as you" : "";
      console.log(
        printable(
          `  The ${vendor} account "${name}"${who && ` (${who})`} would go to ${(audience === SITE && site) || originWords(audience)}${caution}.`,
        ),
      );
    }
  }
  if (!unasked) return confirm("Let it use these accounts?");
  console.log(goesSomewhereNew ? "Refused: --yes never sends an account to a new server." : "Allowed by --yes.");
  return !goesSomewhereNew;
}
