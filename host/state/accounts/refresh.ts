// Keeps the access tokens of stored accounts fresh.
import { CallError } from "../../core/common/failure.ts";
import type { Store } from "../store/store.ts";
import {
  accountsKey,
  describeAccount,
  listAccounts,
  loginCommand,
  loginFlagsOf,
  type TokenAccount,
  type Tokens,
  updateAccount,
} from "./account.ts";

const EARLY_MS = 5 * 60_000;

/** Asks the vendor for new tokens. Rejects with `auth_required` if it refuses. */
export type Exchange = (account: TokenAccount) => Promise<Tokens>;

/** Whether to refresh before a call: five minutes before expiry, or halfway for a short-lived token. */
export function needsRefresh({ tokens: { obtainedAt, expiresAt }, refused }: TokenAccount): boolean {
  if (refused) return true;
  return expiresAt !== undefined && Date.now() >= expiresAt - Math.min(EARLY_MS, (expiresAt - obtainedAt) / 2);
}

/** Refreshes an account once, however many callers and processes find that it needs it. */
export class Refresher {
  readonly #store: Store;
  readonly #exchange: Exchange;
  readonly #running = new Map<string, Promise<TokenAccount>>();
  /** Tokens that the store has not taken yet, by the tokens they replace. Their refresh token may be the only live one. */
  readonly #unsaved = new Map<string, Tokens>();

  constructor(store: Store, exchange: Exchange) {
    this.#store = store;
    this.#exchange = exchange;
  }

  /** Refreshes the account's tokens. Gives `stale` back if it has no way to get new ones. */
  refresh(stale: TokenAccount): Promise<TokenAccount> {
    const key = tokensKey(stale);
    const running = this.#running.get(key) ?? this.#refreshAndStore(stale).finally(() => this.#running.delete(key));
    this.#running.set(key, running);
    return running;
  }

  /** Refreshes a token that is about to expire. If the token endpoint is down, the old one is used while it lasts. */
  async refreshEarly(stale: TokenAccount): Promise<TokenAccount> {
    const isLive = (account: TokenAccount): boolean => Date.now() < (account.tokens.expiresAt ?? Infinity);
    let account = stale;
    try {
      account = await this.refresh(stale);
    } catch (error) {
      if (stale.refused || !isLive(stale) || !(error instanceof CallError && error.code === "sign_in_unavailable"))
        throw error;
    }
    if (isLive(account) || canRefresh(account)) return account;
    throw expiredError(account, "has expired");
  }

  /** Refreshes each account that has been idle for half as long as its vendor allows. */
  async keepAlive(): Promise<void> {
    for (const account of await listAccounts(this.#store)) {
      if (account.kind !== "oauth" || account.refused) continue;
      const idleSeconds = account.recipe.refresh?.keepalive_idle_seconds ?? Infinity;
      // One account's fault must not stop the rest. Its next call reports it.
      if (Date.now() - account.tokens.obtainedAt > (idleSeconds * 1000) / 2)
        await this.refresh(account).catch(() => {});
    }
  }

  /** Waits for running refreshes, so that closing the store does not lose their tokens. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#running.values());
  }

  async #refreshAndStore(stale: TokenAccount): Promise<TokenAccount> {
    if (!canRefresh(stale)) return stale;
    const key = tokensKey(stale);
    // A store that cannot be written must fail now, before a refresh token that works only once is spent.
    await updateAccount(this.#store, stale, (current) => current && { ...current });
    let result = stale;
    let refusal: CallError | undefined;
    await updateAccount(this.#store, stale, async (current) => {
      if (!current || current.kind === "api_key" || current.login !== stale.login) {
        throw expiredError(stale, "was signed out during the call");
      }
      result = current;
      if (tokensKey(current) !== key) return current;
      try {
        const tokens = this.#unsaved.get(key) ?? (await this.#exchange(current));
        this.#unsaved.set(key, tokens);
        result = { ...current, tokens, refused: undefined };
        return result;
      } catch (error) {
        if (!(error instanceof CallError && error.kind === "auth_required")) throw error;
        result = { ...current, refused: true };
        refusal = expiredError(result, `could not be refreshed: ${error.message}`);
        return result;
      }
    });
    if (refusal) throw refusal;
    this.#unsaved.delete(key);
    return result;
  }
}

function canRefresh(account: TokenAccount): boolean {
  return account.kind === "service_account" || account.tokens.refresh !== undefined;
}

function tokensKey(account: TokenAccount): string {
  return JSON.stringify([accountsKey(account), account.login, account.tokens.obtainedAt, account.tokens.access]);
}

function expiredError(account: TokenAccount, reason: string): CallError {
  const isPerson = account.kind === "oauth";
  const advice = `A person must run ${loginCommand(account, loginFlagsOf(account))}.`;
  const note = isPerson && account.refused && account.recipe.expiry_note ? ` ${account.recipe.expiry_note}` : "";
  return new CallError(
    "auth_required",
    "credential_expired",
    `${describeAccount(account)} ${reason}. ${advice}${note}`,
  );
}
