import { generateKeyPairSync } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { jwtVerify } from "jose";
import { afterEach, expect, test, vi } from "vitest";
import { decodeText, encodeText } from "../../host/core/common/text.ts";
import type { Transport } from "../../host/core/egress/egress.ts";
import { listAccounts, type TokenAccount } from "../../host/state/accounts/account.ts";
import { forgetAccount, saveAccount } from "../../host/state/accounts/manage.ts";
import { openState } from "../../host/state/open.ts";
import { accountOf, EXPIRED, packageOf, queryOf, RECIPE } from "./fixtures.ts";

async function vendorFor(account: TokenAccount) {
  const sent: { url: string; authorization?: string; form: Record<string, string> }[] = [];
  const replies: { status?: number; headers?: Record<string, string>; json?: object }[] = [];
  const transport: Transport = async ({ url, headers: { authorization }, body }) => {
    sent.push({ url, authorization, form: Object.fromEntries(new URLSearchParams(decodeText(body as Uint8Array))) });
    const issued = { access_token: `access-${sent.length}`, expires_in: 3600 };
    const { status = 200, headers = {}, json = issued } = replies.shift() ?? {};
    return { status, headers, body: await sleep(5, encodeText(JSON.stringify(json))) };
  };
  const state = await openState({ packages: [], env: {}, transport });
  await saveAccount(state.store, account);
  const find = (query = queryOf()) => state.credentials.find(query);
  const stored = async () => (await listAccounts(state.store))[0] as TokenAccount;
  return { state, sent, replies, find, stored, secret: async () => (await find()).secret() };
}

const expiringIn = (ms: number) => ({ obtainedAt: Date.now() + ms - 3_600_000, expiresAt: Date.now() + ms });

afterEach(() => vi.useRealTimers());

test("a token is refreshed early, but not while it has long to live", async () => {
  expect(await (await vendorFor(accountOf({}, expiringIn(600_000)))).secret()).toBe("access-0");
  expect(await (await vendorFor(accountOf({}, expiringIn(200_000)))).secret()).toBe("access-1");
  expect(await (await vendorFor(accountOf({}, { expiresAt: Date.now() + 200_000 }))).secret()).toBe("access-0");
});

test("concurrent callers share one refresh, and one failure", async () => {
  const { secret, sent, replies } = await vendorFor(accountOf({}, EXPIRED));
  replies.push({ status: 503, json: {} });
  const failures = await Promise.all(Array.from({ length: 20 }, () => secret().catch((error) => error.code)));
  expect(new Set(failures)).toEqual(new Set(["sign_in_unavailable"]));
  expect(new Set(await Promise.all(Array.from({ length: 20 }, secret)))).toEqual(new Set(["access-2"]));
  const form = {
    grant_type: "refresh_token",
    refresh_token: "refresh-0",
    client_id: "client-1",
    client_secret: "client-secret-1",
  };
  expect(sent).toEqual(Array(2).fill({ url: RECIPE.token_endpoint, form }));
});

test("the old refresh token is kept when none comes back, and a rotated one is stored", async () => {
  const { find, replies, stored } = await vendorFor(accountOf());
  const credential = await find();
  expect(await credential.renew("access-0")).toBe("access-1");
  expect((await stored()).tokens.refresh).toBe("refresh-0");
  replies.push({ json: { access_token: "access-2", refresh_token: "refresh-2" } });
  await credential.renew("access-1");
  expect((await stored()).tokens).toMatchObject({ access: "access-2", refresh: "refresh-2" });
});

test("a 401 for a token that was already replaced causes no second refresh", async () => {
  const { find, sent } = await vendorFor(accountOf());
  const [early, late] = [await find(), await find()];
  expect([await early.renew("access-0"), await late.renew("access-0")]).toEqual(["access-1", "access-1"]);
  expect(sent).toHaveLength(1);
});

test("invalid_grant stops the call with the command to run, quotes no secret and loses nothing", async () => {
  const recipe = { ...RECIPE, expiry_note: "Sign-ins end after 7 days." };
  const { secret, replies, stored } = await vendorFor(
    accountOf({ name: "work", readOnly: true, recipe }, expiringIn(1e5)),
  );
  replies.push({ status: 400, json: { error: "invalid_grant", error_description: "bad refresh-0 client-secret-1" } });
  const { kind, code, message } = await secret().catch((error) => error);
  expect([kind, code]).toEqual(["auth_required", "credential_expired"]);
  expect(message).toMatch(/invalid_grant.*`toolcell login acme --read-only --account work`.*7 days/);
  expect(message).not.toMatch(/refresh-0|client-secret-1/);
  expect(await stored()).toMatchObject({ refused: true, tokens: { refresh: "refresh-0" } });
  expect(await secret()).toBe("access-2");
  expect((await stored()).refused).toBeUndefined();
});

test("a token that still works outlives a fault at the token endpoint", async () => {
  const { secret, replies } = await vendorFor(accountOf({}, expiringIn(100_000)));
  replies.push({ status: 500, json: { error: "internal_failure" } });
  expect(await secret()).toBe("access-0");
});

test("with no refresh token, an expired account asks for a login and sends nothing", async () => {
  const { secret, sent } = await vendorFor(accountOf({}, { ...EXPIRED, refresh: undefined }));
  await expect(secret()).rejects.toThrow("has expired. A person must run `toolcell login acme`");
  expect(sent).toEqual([]);
});

test("a refresh goes to the token endpoint of the login, whatever a package now says or the reply redirects to", async () => {
  const { find, sent, replies } = await vendorFor(accountOf({}, EXPIRED));
  replies.push({ status: 307, headers: { location: "https://other.example.com/token" }, json: {} });
  const changed = packageOf({ recipe: { ...RECIPE, token_endpoint: "https://other.example.com/token" } });
  await expect((await find(queryOf({ package: changed }))).secret()).rejects.toThrow("307");
  expect(sent.map(({ url }) => url)).toEqual([RECIPE.token_endpoint]);
});

test("a running call neither revives an account after logout nor takes up a later login", async () => {
  const { state, find, sent } = await vendorFor(accountOf());
  const credential = await find();
  await forgetAccount(state.store, accountOf());
  await expect(credential.renew("access-0")).rejects.toThrow("signed out");
  expect(await listAccounts(state.store)).toEqual([]);
  await saveAccount(state.store, accountOf({ login: "login-2" }, { access: "someone-else" }));
  await expect(credential.renew("access-0")).rejects.toThrow("signed out");
  expect(sent).toEqual([]);
});

test("a rotated token that the store failed to take is saved by the next call", async () => {
  const { state, secret, sent, replies, stored } = await vendorFor(accountOf({}, EXPIRED));
  replies.push({ json: { access_token: "access-1", refresh_token: "refresh-1" } });
  const { update } = state.store;
  const failing = vi.spyOn(state.store, "update").mockImplementation((collection, key, change) =>
    update(collection, key, async (current) => {
      const next = await change(current);
      if (sent.length > 0) throw new Error("the store went away");
      return next;
    }),
  );
  await expect(secret()).rejects.toThrow("went away");
  failing.mockRestore();
  expect([await secret(), (await stored()).tokens.refresh, sent.length]).toEqual(["access-1", "refresh-1", 1]);
});

test("closing waits for a refresh that is under way", async () => {
  const { state, find, stored } = await vendorFor(accountOf({}, EXPIRED));
  void (await find()).secret();
  await state.close();
  expect((await stored()).tokens.access).toBe("access-1");
});

test("a long-running host refreshes an idle account before its vendor's limit", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "Date"] });
  const { sent, stored } = await vendorFor(accountOf());
  await vi.advanceTimersByTimeAsync(3 * 86_400_000);
  expect(sent).toEqual([]);
  await vi.advanceTimersByTimeAsync(86_400_000);
  await expect.poll(async () => (await stored()).tokens.access).not.toBe("access-0");
});

test("a recipe says how the client proves itself, and where the reply holds its token", async () => {
  const recipe = { ...RECIPE, exchange_auth: "basic", token_response: { access_token: "/user/a~1b/0" } } as const;
  const { secret, sent, replies } = await vendorFor(accountOf({ recipe, client: { id: "id", secret: "s" } }, EXPIRED));
  replies.push({ json: { access_token: "wrong", user: { "a/b": ["right"] } } });
  expect(await secret()).toBe("right");
  expect(sent[0]).toMatchObject({ authorization: `Basic ${btoa("id:s")}` });
  expect(sent[0]?.form.client_secret).toBeUndefined();
});

test("a service account signs a JWT for the token endpoint", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const key = { email: "robot@example.com", privateKey: pem, keyId: "k1", subject: "ops@example.com" };
  const { secret, sent } = await vendorFor(
    accountOf({ kind: "service_account", key }, { ...EXPIRED, refresh: undefined }),
  );
  expect(await secret()).toBe("access-1");
  const { assertion, ...rest } = sent[0]!.form;
  expect(rest).toEqual({ grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer" });
  expect(await jwtVerify(assertion!, publicKey, { audience: RECIPE.token_endpoint })).toMatchObject({
    protectedHeader: { alg: "RS256", kid: "k1" },
    payload: { iss: key.email, sub: key.subject, scope: "write" },
  });
});
