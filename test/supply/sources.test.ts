import { createHash } from "node:crypto";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { isRegistrySpec } from "../../host/authoring/install/npm.ts";
import { readCandidate } from "../../host/authoring/install/source.ts";
import { temporaryFolder } from "../support/cli.ts";
import { serve } from "../support/server.ts";
import { entriesOf, notes, tarball } from "./support.ts";

const folder = notes();
const entries = await entriesOf(folder);
const digestAt = async (spec: string) => (await readCandidate(spec)).definition.digest;
const digest = await digestAt(folder);

function saved(bytes: Uint8Array) {
  const file = join(temporaryFolder(), "notes.tgz");
  writeFileSync(file, bytes);
  return file;
}

describe("a tarball", () => {
  it("gives the package at its root or in its dist", async () => {
    const more = [{ path: "package/", type: "Directory" }, { path: "package/empty" }];
    expect(await digestAt(saved(tarball([...more, ...entries])))).toBe(digest);
    expect(await digestAt(saved(tarball(await entriesOf(folder, "package/dist/"))))).toBe(digest);
  });

  const withEntry = (entry) => () => tarball([...entries, entry]);
  it.each([
    ["a path that climbs", withEntry({ path: "package/../../x" }), "leads out"],
    ["an absolute path", withEntry({ path: "/tmp/x" }), "leads out"],
    ["a symbolic link", withEntry({ path: "package/x", type: "SymbolicLink", linkpath: "y" }), "is a link"],
    ["a hard link", withEntry({ path: "package/x", type: "Link", linkpath: "package/manifest.toml" }), "is a link"],
    ["a second manifest", withEntry({ path: "other/MANIFEST.toml", content: "x" }), "is there twice"],
    ["a bomb", () => Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(2 ** 20)))), "more than 128 MiB"],
    ["a tarball inside", () => gzipSync(tarball(entries)), "compressed twice"],
    ["many files", () => tarball(Array.from({ length: 4001 }, (_, n) => ({ path: `p/${n}` }))), "too many files"],
    ["its end cut off", () => tarball(entries).subarray(0, 300), "not a usable npm tarball"],
    ["an entry cut short", () => tarball([{ path: "p/x", size: 9999 }]), "not a usable npm tarball"],
    ["no archive in it", () => gzipSync("words"), "not a usable npm tarball"],
    ["nothing in it", () => gzipSync(""), "not a usable npm tarball"],
    ["no manifest", () => tarball([{ path: "package/index.js" }]), "no manifest.toml"],
  ])("is refused with %s", async (_name, make, reason) => {
    await expect(readCandidate(saved(make()))).rejects.toThrow(reason);
  });
});

it("reads a project's dist, and says when there is none", async () => {
  const project = temporaryFolder();
  writeFileSync(join(project, "package.ts"), "");
  await expect(readCandidate(project)).rejects.toThrow("Run toolcell build");
  cpSync(folder, join(project, "dist"), { recursive: true });
  expect(await digestAt(project)).toBe(digest);
});

describe("an npm package", () => {
  it("is only ever a name in a registry", () => {
    expect(["notes", "@example/notes", "notes@1.2.3", "notes@^1", "notes@next"].every(isRegistrySpec)).toBe(true);
    const others = ["example/notes", "git+file:///x", "notes@file:x", "notes@..", "notes@~/x", "x@a.tgz", "x.zip"];
    expect([...others, "./notes", "--registry=x", "notes&calc", "a b"].filter(isRegistrySpec)).toEqual([]);
  });

  it("is fetched and checked by npm, and none of its scripts runs", async () => {
    const marker = join(temporaryFolder(), "ran");
    const script = `node -e "require('fs').writeFileSync(process.env.MARKER, '')"`;
    const hooks = ["preinstall", "install", "postinstall", "prepare", "prepack", "postpack"];
    const manifest = { version: "1.0.0", scripts: Object.fromEntries(hooks.map((hook) => [hook, script])) };
    const content = JSON.stringify({ name: "@example/notes", ...manifest });
    const bytes = tarball([...entries, { path: "package/package.json", content }]);
    const { url } = await serve((request, response) => {
      const name = decodeURIComponent(request.url.slice(1));
      if (name === "notes.tgz") return response.end(bytes);
      if (name === "absent") return response.writeHead(404).end("{}");
      const hash = createHash("sha512").update(name === "swapped" ? "other bytes" : bytes);
      const dist = { tarball: `${url}/notes.tgz`, integrity: `sha512-${hash.digest("base64")}` };
      const versions = { "1.0.0": { name, ...manifest, dist } };
      response.end(JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions }));
    });
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of Object.keys(process.env)) if (/^npm_|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
    const own = temporaryFolder();
    const settings = {
      registry: url,
      cache: own,
      userconfig: join(own, "npmrc"),
      update_notifier: "false",
      fetch_retries: "0",
    };
    for (const [name, value] of Object.entries(settings)) vi.stubEnv(`npm_config_${name}`, value);
    vi.stubEnv("MARKER", marker);

    expect(await digestAt("@example/notes@^1")).toBe(digest);
    expect(existsSync(marker)).toBe(false);
    await expect(readCandidate("npm:swapped")).rejects.toThrow("EINTEGRITY");
    await expect(readCandidate("absent")).rejects.toThrow("404");
    await expect(readCandidate("./absent")).rejects.toThrow("no such folder or file");
    await expect(readCandidate("https://example.com/notes.zip")).rejects.toThrow("Download the package");
  });
});
