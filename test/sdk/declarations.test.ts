// What an author declares reaches the loaded definition.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { checkRequest } from "../../host/core/egress/request.ts";
import { Permits } from "../../host/core/routes/permits.ts";
import { loadPackage } from "../../host/node/packages/load.ts";
import { temporaryFolder } from "../support/cli.ts";

const PACKAGE = `import { definePackage } from "toolcell/guest/sdk";
definePackage({
  id: "tiny", name: "Tiny", version: "1.0.0", description: "Tiny.", origin: "https://api.example.com",
  credential: {
    vendor: "tiny", handle: "key", injection: { type: "header", name: "x-key" },
    audiences: ["https://docs.example.com", "https://unused.example.com"],
    auth: { method: "api_key", display_name: "Tiny", fields: [{ handle: "key", label: "Key" }] },
  },
});`;

const ACTIONS = {
  download: `
    const get = route<Empty>("GET https://docs.example.com/export", { redirects: ["*.content.example"] });
    /** Download. */
    export function run(input: Empty): Empty { return get.send(); }`,
  replace: `
    const current = route<Empty>("GET /file");
    const put = route<Empty>("PUT https://docs.example.com/file", { precondition: "{current.meta.version}" });
    /** Replace. */
    export function run(input: Empty): Empty { current.send(); return put.send(); }`,
};

const project = temporaryFolder();
mkdirSync(join(project, "actions"));
writeFileSync(join(project, "package.ts"), PACKAGE);
for (const [name, code] of Object.entries(ACTIONS)) {
  writeFileSync(join(project, "actions", `${name}.ts`), `import { Empty, route } from "toolcell/guest/sdk";${code}`);
}
const { folder } = await buildPackage(project, temporaryFolder(), { debug: true });
const { definition } = await loadPackage(folder, undefined);
const tool = (name: string) => definition.tools.find(({ id }) => id === `tiny.${name}`);
const request = (method: string, url: string) => checkRequest({ method, url, headers: {} });

test("a tool has the credential only for the audiences that its routes use", () => {
  const audiences = (name: string) => tool(name).credentials.map((need) => need.audience);
  expect(audiences("download")).toEqual(["https://docs.example.com"]);
  expect(audiences("replace")).toEqual(["https://api.example.com", "https://docs.example.com"]);
  expect(tool("replace").networkTargets).toEqual([]);
});

test("a read may be redirected to the hosts that it names", () => {
  const permits = new Permits(tool("download"), {});
  expect(permits.admitRedirect(request("GET", "https://a.content.example/x"))).toBe("target");
  expect(() => permits.admitRedirect(request("GET", "https://a.other.example/x"))).toThrow("redirected");
});

test("a write's permit carries its precondition", () => {
  const permit = new Permits(tool("replace"), {}).admit(request("PUT", "https://docs.example.com/file"));
  expect(permit.precondition).toMatchObject({ root: "current", path: ["meta", "version"] });
});
