import type { Command } from "commander";
import { messageOf, SetupError } from "../../../core/common/failure.ts";
import {
  ACCOUNTS,
  type Account,
  accountsKey,
  chooseAccount,
  describeAccount,
} from "../../../state/accounts/account.ts";
import { forgetAccount } from "../../../state/accounts/manage.ts";
import { revokeTokens } from "../../../state/accounts/node/oauth.ts";
import { readyTokenNotice } from "../../../state/accounts/status.ts";
import { parseName } from "../../../state/names.ts";
import { addStoredOptions, printLine, type StoredFlags, withStore } from "../stored.ts";

interface Flags extends StoredFlags {
  readonly account?: string;
  readonly revoke?: boolean;
}

export default function define(command: Command): void {
  command
    .description("Forget an account, its grants and its history.")
    .argument("<vendor>", "such as google", parseName)
    .option("--account <name>", "which account, if there are several", parseName)
    .option("--revoke", "also have the vendor end its access");
  addStoredOptions(command).action((vendor: string, flags: Flags) =>
    withStore(flags, async (store) => {
      const accounts = (await store.read(ACCOUNTS, accountsKey({ user: flags.user, vendor }))) ?? [];
      const account = chooseAccount(accounts, flags.account);
      if (!account) {
        const names = accounts.map(({ name }) => name).join(", ");
        throw new SetupError(
          names ? `Choose an account with --account: ${names}.` : `Nobody is signed in to ${vendor}.`,
        );
      }
      if (flags.revoke) await revoke(account);
      await forgetAccount(store, account);
      printLine(`${describeAccount(account)} is ${flags.revoke ? "revoked and " : ""}forgotten.`);
      for (const line of readyTokenNotice(account, process.env)) printLine(line);
    }),
  );
}

/** Has the vendor end the account's access. On a failure the account is kept, since only its token can try again. */
async function revoke(account: Account): Promise<void> {
  const kept = "It is still signed in; without --revoke it is only forgotten.";
  if (account.kind !== "oauth" || !account.recipe.revoke) {
    throw new SetupError(`${describeAccount(account)} can be revoked only on its vendor's own site. ${kept}`);
  }
  await revokeTokens(account, account.recipe.revoke.endpoint, account.recipe.revoke.token_param).catch(
    (error: unknown) => {
      throw new SetupError(`${describeAccount(account)} was not revoked. ${messageOf(error)} ${kept}`);
    },
  );
}
