import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { printable } from "../../../core/common/text.ts";
import type { Endpoints } from "../../../core/egress/endpoints.ts";
import type { Package } from "../../../core/model/definition.ts";
import {
  originWords,
  parseSite,
  parseUsername,
  SITE_FORM,
  type SiteLogin,
  USERNAME_FORM,
} from "../../../core/model/site.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { loadPackages } from "../../../node/packages/load.ts";
import { acceptanceOf, accepts, needsOf } from "../../../state/accounts/acceptance.ts";
import { ACCOUNTS, type Account, accountsKey, DEFAULT_ACCOUNT } from "../../../state/accounts/account.ts";
import { withSiblingAudiences } from "../../../state/accounts/audiences.ts";
import { saveAccount } from "../../../state/accounts/manage.ts";
import { checkKeys, signIn } from "../../../state/accounts/node/login.ts";
import { type LoginPlan, planLogin } from "../../../state/accounts/node/plan.ts";
import { READY_ACCOUNT } from "../../../state/accounts/ready.ts";
import { type ApiKeyRecipe, setupHelp } from "../../../state/accounts/recipe.ts";
import { describeSignIn, readyTokenNotice } from "../../../state/accounts/status.ts";
import { parseName } from "../../../state/names.ts";
import { loadPolicy } from "../../../state/policy/node/load.ts";
import { keyRequired, secretKey } from "../../../state/store/node/open.ts";
import type { Store } from "../../../state/store/store.ts";
import { addEndpointOption } from "../options.ts";
import { askLine, canAsk, confirm } from "../prompt.ts";
import { addStoredOptions, printLine, type StoredFlags, withStore } from "../stored.ts";
import { collect } from "../values.ts";

interface Flags extends StoredFlags, SiteLogin {
  readonly account: string;
  readonly client?: string;
  readonly serviceAccount?: string;
  readonly subject?: string;
  readonly readOnly?: boolean;
  readonly browser: boolean;
  readonly package?: string[];
  readonly endpoint?: Endpoints;
}

export default function define(command: Command): void {
  command
    .description("Sign in to a vendor. An API key is asked for on the terminal, or read from standard input.")
    .argument("<vendor>", "such as google", parseName)
    .option("--client <file>", "the JSON file of your OAuth client; remembered for later logins")
    .addOption(new Option("--service-account <file>", "sign in with a service account's key").conflicts("client"))
    .option("--subject <email>", "the person whom the service account acts for")
    .option("--site <address>", "your own server, for a package that asks for one; the key goes only there")
    .option("--username <name>", "your name there, for a package that asks for one")
    .option("--account <name>", "a name for this account, to keep several", parseName, DEFAULT_ACCOUNT)
    .option("--read-only", "ask only for the scopes that reading needs")
    .option("--no-browser", "print the address to sign in at, and open nothing")
    .option("--package <name|path>", "also let this package use the account (repeatable)", collect);
  addStoredOptions(addEndpointOption(command)).action(async (vendor: string, flags: Flags) => {
    if (flags.subject && !flags.serviceAccount) command.error("error: --subject needs --service-account");
    if (flags.account === READY_ACCOUNT) command.error(`error: the name "${READY_ACCOUNT}" stands for a ready token`);
    const account = await withStore(flags, (store) => login(store, vendor, flags));
    for (const line of [`Signed in to ${vendor}.`, ...describeSignIn(account)]) printLine(line);
    if (account.kind === "oauth" && account.recipe.expiry_note) printLine(account.recipe.expiry_note);
    for (const line of readyTokenNotice(account, process.env)) printLine(line);
  });
}

/** The named packages, then Drive and whatever is installed. */
async function packagesFor(names: string[] = []): Promise<Package[]> {
  const usual = await loadPackages(undefined, defaultHome());
  const named = (await loadPackages(names, defaultHome())).map(
    (owner): Package => (owner.trust === "installed" ? { ...owner, trust: "named" } : owner),
  );
  const isNamed = ({ definition }: Package): boolean =>
    named.some((owner) => owner.definition.digest === definition.digest);
  return [...named, ...usual.filter((owner) => !isNamed(owner))];
}

async function login(store: Store, vendor: string, flags: Flags): Promise<Account> {
  const { user, account: name, readOnly = false } = flags;
  // Checked first, so that nobody signs in only to find that the account cannot be saved.
  if (flags.store !== undefined && !secretKey(process.env)) throw keyRequired();
  const packages = await packagesFor(flags.package);
  const endpoints = withSiblingAudiences(flags.endpoint ?? {}, packages);
  const known = (await store.read(ACCOUNTS, accountsKey({ user, vendor }))) ?? [];
  const replaced = known.find((account) => account.name === name && givesNoMore({ endpoints, readOnly }, account));
  const { admitted, renewed } = await choosePackages(packages, vendor, replaced);
  const plan = await planLogin(vendor, admitted, readOnly);
  await confirmPlan(plan);
  const { recipe, accepted, scopes } = plan;
  const bound = { user, vendor, name, login: randomUUID(), accepted, endpoints, ...(await readSiteLogin(plan, flags)) };
  let account: Account;
  if (recipe.method === "api_key") {
    if (flags.client || flags.serviceAccount) throw new SetupError(`${vendor} takes an API key, not a file.`);
    account = { ...bound, kind: "api_key", keys: await readKeys(recipe) };
    const policy = account.site ? await loadPolicy(defaultHome(), []) : undefined;
    await checkKeys(recipe, account, policy?.private_sites);
  } else {
    account = { ...bound, readOnly, ...(await signIn({ ...flags, recipe, endpoints, scopes, readOnly }, known)) };
  }
  if ((["identity", "site", "username"] as const).some((trait) => account[trait] !== replaced?.[trait])) {
    for (const id of renewed)
      console.error(`${id} was accepted for another identity. To admit it, add --package ${id}.`);
    account = { ...account, accepted: accepted.filter((each) => !renewed.includes(each.package)) };
  }
  await saveAccount(store, account);
  return account;
}

/** Whether a new login gives a package no more than the old one did, so that its acceptance can be renewed. */
function givesNoMore(next: { endpoints: Endpoints; readOnly: boolean }, old: Account): boolean {
  const wasReadOnly = old.kind !== "api_key" && old.readOnly;
  const stillLocal = Object.keys(old.endpoints).every((origin) => origin in next.endpoints);
  return stillLocal && (next.readOnly || !wasReadOnly);
}

/**
 * Leaves out each installed package that the person has not named, does not accept now, and had not accepted for the
 * account that this login replaces. `renewed` holds the ids of that last kind.
 */
async function choosePackages(
  packages: readonly Package[],
  vendor: string,
  replaced: Account | undefined,
): Promise<{ admitted: Package[]; renewed: string[] }> {
  const admitted: Package[] = [];
  const renewed: string[] = [];
  for (const owner of packages) {
    const { package: id, audiences } = acceptanceOf(owner, vendor);
    if (owner.trust !== "installed" || audiences.length === 0) {
      admitted.push(owner);
    } else if (replaced && audiences.every((audience) => accepts(replaced, owner, audience))) {
      admitted.push(owner);
      renewed.push(id);
    } else if (
      await confirm(printable(`Let the installed ${id} send this account to ${audiences.map(originWords).join(", ")}?`))
    ) {
      admitted.push(owner);
    } else {
      console.error(`The installed ${id} does not get this account. To admit it, add --package ${id}.`);
    }
  }
  if (admitted.length < packages.length && admitted.every((owner) => needsOf(owner.definition, vendor).length === 0)) {
    throw new SetupError(`No package was admitted, so nobody was signed in to ${vendor}.`);
  }
  return { admitted, renewed };
}

async function confirmPlan({ recipe, accepted, scopes, leftOut }: LoginPlan): Promise<void> {
  const isOAuth = recipe.method === "oauth2_code";
  const lines = [
    `${recipe.display_name}${isOAuth ? `, with tokens from ${new URL(recipe.token_endpoint).origin}` : ""}`,
    ...scopes.map((scope) => `  asks for ${scope}`),
    ...accepted.map((each) => `  lets ${each.package} send it to ${each.audiences.map(originWords).join(", ")}`),
    ...leftOut.map((id) => `  is kept from ${id}, which signs in elsewhere`),
    ...(isOAuth ? [] : setupHelp(recipe)),
  ];
  console.error(lines.map(printable).join("\n"));
  // A key is typed after this is read, but a browser would open at once.
  const needsConsent = isOAuth && accepted.some((each) => each.digest !== undefined) && canAsk();
  if (needsConsent && !(await confirm("Go on?"))) throw new SetupError("Nobody was signed in.");
}

/** Takes the site and the username from their options, or asks for them. */
async function readSiteLogin({ asks }: LoginPlan, flags: Flags): Promise<SiteLogin> {
  const read = async (name: keyof SiteLogin, parse: typeof parseSite, form: string): Promise<string | undefined> => {
    if (!asks[name] && flags[name] !== undefined) throw new SetupError(`This sign-in takes no --${name}.`);
    if (!asks[name]) return undefined;
    const value = parse(flags[name] ?? (canAsk() ? await askLine(`Your ${name}: `) : undefined) ?? "");
    if (value === undefined) throw new SetupError(`Give --${name}, as ${form}.`);
    return value;
  };
  const site = await read("site", parseSite, SITE_FORM);
  if (site) console.error(`The key will go only to ${site}`);
  return { site, username: await read("username", parseUsername, USERNAME_FORM) };
}

/** Reads API keys from the terminal or standard input. An argument would show in `ps` and the shell's history. */
async function readKeys({ fields }: ApiKeyRecipe): Promise<Record<string, string>> {
  const piped = process.stdin.isTTY ? undefined : (await text(process.stdin)).trim().split("\n");
  if (piped && piped.length > fields.length) throw new SetupError(`Standard input must hold ${fields.length} line(s).`);
  const keys: [string, string][] = [];
  for (const { handle, label, secret = true } of fields) {
    const key = piped ? piped.shift()?.trim() : await askLine(`${printable(label)}: `, { hidden: secret });
    if (!key || !/^[ -~]+$/.test(key)) throw new SetupError(`${label} must be one line of ASCII text.`);
    keys.push([handle, key]);
  }
  return Object.fromEntries(keys);
}
