import { afterEach, describe, expect, test, vi } from "vitest";
import { grantCommand } from "../../host/core/gate/grant-command.ts";
import type { Package } from "../../host/core/model/definition.ts";
import { forgetAccount, saveAccount } from "../../host/state/accounts/manage.ts";
import { addGrant, type GrantTerms, listGrants, removeGrants } from "../../host/state/grants/grants.ts";
import { createState } from "../../host/state/state.ts";
import { accountOf, callOf, NEED, packageOf } from "./fixtures.ts";

async function granted(owner: Package, terms: GrantTerms = {}) {
  const state = createState();
  await addGrant(state.store, "local", owner, owner.definition.tools[0]!, terms);
  return { ...state, covers: state.grants.covers };
}

const acme = packageOf();

afterEach(() => vi.useRealTimers());

describe("a grant", () => {
  test('"always" covers one tool, user and account', async () => {
    const { grants } = createState();
    expect(await grants.covers(callOf(acme))).toBe(false);
    await grants.remember(callOf(acme, { args: { id: "a" } }));
    expect(await grants.covers(callOf(acme, { args: { id: "b" } }))).toBe(true);
    expect(await grants.covers(callOf(acme, { user: "ops" }))).toBe(false);
    expect(await grants.covers(callOf(acme, { account: "work" }))).toBe(false);
    expect(await grants.covers(callOf(acme, { account: undefined }))).toBe(false);
    expect(await grants.covers(callOf(packageOf({ id: "acme.other" })))).toBe(false);
  });

  test("is held to its argument values", async () => {
    const { covers } = await granted(acme, { arguments: { id: "1", options: { a: 1, b: [2] } } });
    const options = { b: [2], a: 1 };
    expect(await covers(callOf(acme, { args: { id: "1", options, free: true } }))).toBe(true);
    for (const args of [{ id: "2", options }, { id: 1, options }, { options }, { id: "1", options: { a: 1 } }]) {
      expect(await covers(callOf(acme, { args: args as never }))).toBe(false);
    }
  });

  test("expires, and granting again can shorten it", async () => {
    vi.useFakeTimers();
    const { covers, store } = await granted(acme);
    await addGrant(store, "local", acme, acme.definition.tools[0]!, { expiresAt: Date.now() + 1000 });
    expect(await covers(callOf(acme))).toBe(true);
    vi.advanceTimersByTime(1000);
    expect([await covers(callOf(acme)), await listGrants(store)]).toEqual([false, []]);
  });

  test("is void once a package's digest changes", async () => {
    const { covers } = await granted(packageOf({ trust: "installed" }));
    expect(await covers(callOf(packageOf({ trust: "installed" })))).toBe(true);
    expect(await covers(callOf(packageOf({ trust: "installed", digest: "d2" })))).toBe(false);
  });

  test("for a bundled tool, survives an update unless its permissions change, and covers no namesake", async () => {
    const { covers } = await granted(acme);
    expect(await covers(callOf(packageOf({ digest: "d2", description: "Reworded." })))).toBe(true);
    const changes: Parameters<typeof packageOf>[0][] = [
      { routes: { more: { method: "DELETE", url: "https://api.example.com/*" } } },
      { effects: ["network", "external_write"] },
      { credentials: [{ ...NEED, scopes: ["write"] }] },
      { services: { transfer: {} } },
      { sensitive: true },
      { trust: "named" },
    ];
    for (const change of changes) expect(await covers(callOf(packageOf(change))), JSON.stringify(change)).toBe(false);
  });

  test("for a bundled tool, survives new reads, new details of a write, and the loss of a power", async () => {
    const url = "https://api.example.com/files/{id}";
    const routes = { edit: { method: "PATCH", url }, remove: { method: "DELETE", url } } as const;
    const { covers } = await granted(packageOf({ routes }));
    const updated = packageOf({
      routes: { check: { method: "GET", url }, edit: { ...routes.edit, query: { fields: "id" } } },
      credentials: [NEED, { ...NEED, audience: "https://docs.example.com" }],
      exclusive: "id",
    });
    expect(await covers(callOf(updated))).toBe(true);
    const anyFile = { edit: { method: "PATCH", url: "https://api.example.com/files/*" } } as const;
    expect(await covers(callOf(packageOf({ routes: anyFile })))).toBe(false);
  });

  test("goes with its package", async () => {
    const { covers, store, grants } = await granted(acme);
    const other = callOf(packageOf({ name: "other" }));
    await grants.remember(other);
    expect(await removeGrants(store, (grant) => grant.package === "acme")).toMatchObject([{ tool: "acme.run" }]);
    expect([await covers(callOf(acme)), await covers(other)]).toEqual([false, true]);
  });

  test("for an account outlives a new login by the same person, but not by another, nor a logout", async () => {
    const { grants, store } = createState();
    const login = (identity: string) => saveAccount(store, accountOf({ identity }));
    await login("ops@example.com");
    await grants.remember(callOf(acme));
    await login("ops@example.com");
    expect(await grants.covers(callOf(acme))).toBe(true);
    await login("sales@example.com");
    expect(await grants.covers(callOf(acme))).toBe(false);
    await grants.remember(callOf(acme));
    await forgetAccount(store, accountOf());
    expect(await grants.covers(callOf(acme))).toBe(false);
  });
});

test("the grant command is narrow for a sensitive tool, and holds nothing that a shell would act on", () => {
  const args = { id: "a-1", email: "ops@example.com", message: "hi; reboot", note: "$(reboot)", list: ["x"] };
  expect(grantCommand(callOf(acme, { args, user: "ops" }))).toBe(
    "toolcell grant acme.run --account default --user ops",
  );
  expect(grantCommand(callOf(packageOf({ sensitive: true }), { args, account: "a`b" }))).toBe(
    `toolcell grant acme.run --account ACCOUNT --arg id=a-1 --arg email=ops@example.com --rest ${btoa(
      '{"message":"hi; reboot","note":"$(reboot)","list":["x"]}',
    )} --for 1h`,
  );
  expect(grantCommand(callOf(packageOf({ sensitive: true }), { args: { note: "x".repeat(2000) } }))).toBeUndefined();
  const at = (source: string) =>
    grantCommand(callOf({ ...packageOf({ trust: "named" }), source }, { account: undefined }));
  expect(["/opt/acme", "C:\\My Tools\\acme", "/opt/$(reboot)"].map((path) => at(path).split("--package ")[1])).toEqual([
    "/opt/acme",
    '"C:\\My Tools\\acme"',
    "PACKAGE",
  ]);
});
