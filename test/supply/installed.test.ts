import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serialize } from "node:v8";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { install, uninstall } from "../../host/authoring/install/install.ts";
import { readCandidate } from "../../host/authoring/install/source.ts";
import { createHost } from "../../host/index.ts";
import { installedIds, loadInstalled } from "../../host/node/packages/installed.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { checkComponent } from "../../host/node/sandbox/index.ts";
import { addGrant, listGrants } from "../../host/state/grants/grants.ts";
import { createMemoryStore } from "../../host/state/store/memory.ts";
import { CLI, cleanEnvironment, temporaryFolder, toolcell } from "../support/cli.ts";
import { notes } from "./support.ts";

// Preparing the component takes seconds, which each install would spend again.
const prepared = temporaryFolder();
await checkComponent(await readCandidate(notes()), { cacheDir: prepared });

async function homeWith(...folders: string[]) {
  const home = temporaryFolder();
  cpSync(prepared, join(home, "cache"), { recursive: true });
  const store = createMemoryStore();
  for (const folder of folders) await install(home, store, await readCandidate(folder), false);
  const folderOf = (id) =>
    join(home, "packages", JSON.parse(readFileSync(join(home, "packages", `${id}.json`))).folder);
  return { home, store, folderOf };
}

function warnings() {
  const spy = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([message]) => message);
}

describe("an installed package", () => {
  it("is loaded by default and by name, and outlives its source", async () => {
    const source = notes();
    const { home } = await homeWith(source);
    rmSync(source, { recursive: true });
    const summary = (packages) => packages.map(({ definition, trust }) => `${definition.id} ${trust}`);
    expect(summary(await loadPackages(undefined, home))).toEqual(["google-drive bundled", "notes installed"]);
    expect(summary(await loadPackages(["notes"], home))).toEqual(["notes installed"]);
    await expect(loadPackages(["notes"], undefined)).rejects.toThrow('There is no package "notes"');
  });

  it("keeps the kind of each id, though the cache holds an older parse without it", async () => {
    const source = notes({ own: { ids: { note_id: "note" } } });
    const permissions = JSON.parse(readFileSync(join(source, "toolcell.json"), "utf8"));
    writeFileSync(
      join(source, "toolcell.json"),
      JSON.stringify({ ...permissions, ids: { note: { characters: "-" } } }),
    );
    const { home } = await homeWith(source);
    const { definition } = await loadInstalled(home, "notes");
    const older = { ...definition, tools: [{ ...definition.tools[0], ids: { note_id: { characters: "-" } } }] };
    const entry = serialize({ definition: older, componentPath: "wasm/notes.wasm" });
    writeFileSync(join(home, "cache", `${definition.digest}.0.1.0`), entry);
    const [tool] = (await loadInstalled(home, "notes")).definition.tools;
    expect(tool.ids).toEqual({ note_id: { kind: "note", characters: "-" } });
  });

  it("loads alike with its cache gone or cut short", async () => {
    const { home } = await homeWith(notes());
    const { definition } = await loadInstalled(home, "notes");
    for (const name of readdirSync(join(home, "cache"))) writeFileSync(join(home, "cache", name), "{");
    expect((await loadInstalled(home, "notes")).definition).toEqual(definition);
    rmSync(join(home, "cache"), { recursive: true });
    expect((await loadInstalled(home, "notes")).definition).toEqual(definition);
  });

  it.each(["manifest.toml", "toolcell.json", "wasm/notes.wasm", "schemas/notes/run.input.v1.json"])(
    "is refused once %s has changed or gone",
    async (path) => {
      const { home, folderOf } = await homeWith(notes());
      appendFileSync(join(folderOf("notes"), path), " ");
      await expect(loadPackages(["notes"], home)).rejects.toThrow("has changed since it was installed");
      rmSync(join(folderOf("notes"), path));
      await expect(loadPackages(["notes"], home)).rejects.toThrow(/notes is refused: ENOENT/);
    },
  );

  it("runs the bytes that were checked, whatever is written later", async () => {
    const { home, folderOf } = await homeWith(notes());
    const host = await createHost({ home, packages: ["notes"], credentials: { example: "token" } });
    writeFileSync(join(folderOf("notes"), "wasm/notes.wasm"), "swapped");
    expect(await host.invoke("notes.run")).toEqual({ ok: true, output: { hello: "world" } });
    await host.close();
  });

  it("is reported when it is damaged, and stops no other", async () => {
    const heard = warnings();
    const { home, store, folderOf } = await homeWith(...["changed", "cut", "sound"].map((id) => notes({ id })));
    appendFileSync(join(folderOf("changed"), "toolcell.json"), " ");
    writeFileSync(join(home, "packages", "cut.json"), '{"vers');
    cpSync(join(home, "packages", "sound.json"), join(home, "packages", "copy.json"));
    cpSync(join(home, "packages", "sound.json"), join(home, "packages", "google-drive.json"));
    const host = await createHost({ home });
    const owners = new Set(host.tools().map(({ id }) => id.split(".")[0]));
    expect([...owners]).toEqual(["google-drive", "sound"]);
    expect((await host.invoke("changed.run")).error).toMatchObject({
      code: "package_refused",
      message: expect.stringContaining("toolcell uninstall changed"),
    });
    expect(heard().sort()).toEqual([
      expect.stringMatching(/changed is refused: a file .* has changed/),
      expect.stringContaining("copy is refused: its pin is that of sound"),
      expect.stringContaining("cut is refused: its pin is damaged"),
      expect.stringContaining("google-drive has the id of a bundled one"),
    ]);
    await host.close();

    await install(home, store, await readCandidate(notes({ id: "changed" })), false);
    await uninstall(home, store, "cut");
    expect((await loadInstalled(home, "changed")).definition.tools).toHaveLength(1);
    expect(readdirSync(join(home, "packages")).filter((name) => name.startsWith("cut"))).toEqual([]);
  });

  it.each([
    ["google-drive", "comes with Toolcell"],
    ["google-drive.extra", "could be mistaken"],
    ["notes.more", "could be mistaken"],
  ])("cannot have the id %s", async (id, reason) => {
    const { home, store } = await homeWith(notes());
    await expect(install(home, store, await readCandidate(notes({ id })), false)).rejects.toThrow(reason);
    expect(installedIds(home)).toEqual(["notes"]);
  });

  it("loses its grants to an update or an uninstall, and no other package's", async () => {
    const { home, store } = await homeWith(notes(), notes({ id: "other" }));
    const grant = async (id) => {
      const owner = await loadInstalled(home, id);
      await addGrant(store, "local", owner, owner.definition.tools[0], {});
    };
    const granted = async () => (await listGrants(store)).map(({ tool }) => tool).sort();
    await grant("notes");
    await grant("other");
    await install(home, store, await readCandidate(notes()), false);
    expect(await granted()).toEqual(["notes.run", "other.run"]);
    await install(home, store, await readCandidate(notes({ version: "2" })), false);
    expect(await granted()).toEqual(["other.run"]);
    await grant("notes");
    await uninstall(home, store, "notes");
    expect(await granted()).toEqual(["other.run"]);
    await expect(uninstall(home, store, "../notes")).rejects.toThrow("is not installed. Installed: other.");
  });
});

describe("installing", () => {
  it("leaves the old version or the new, wherever the process is killed", async () => {
    const { home, store } = await homeWith(notes());
    const update = notes({ version: "2" });
    const killer = join(temporaryFolder(), "killer.mjs");
    writeFileSync(
      killer,
      `import fs from "node:fs";
       import { syncBuiltinESMExports } from "node:module";
       const { renameSync } = fs;
       const step = () => --process.env.STEPS < 0 && process.kill(process.pid, "SIGKILL");
       fs.renameSync = (from, to) => to.includes("packages") ? (step(), renameSync(from, to), step()) : renameSync(from, to);
       syncBuiltinESMExports();`,
    );
    const versions = [];
    // Four files and the pin are each renamed into place. These stop before and after the first and the last.
    for (const steps of [0, 1, 8, 9]) {
      const args = ["--import", pathToFileURL(killer).href, CLI, "install", update, "--yes"];
      const env = cleanEnvironment({ TOOLCELL_HOME: home, STEPS: String(steps) });
      const [code] = await once(spawn(process.execPath, args, { env, stdio: "ignore" }), "close");
      expect(code).not.toBe(0);
      versions.push((await loadInstalled(home, "notes")).definition.version);
    }
    expect(versions).toEqual(["1.0.0", "1.0.0", "1.0.0", "2"]);
    await install(home, store, await readCandidate(update), false);
    expect(readdirSync(join(home, "packages"))).toHaveLength(2);
  });

  it("takes turns with other processes, while a reader always finds a whole version", async () => {
    const { home } = await homeWith(notes());
    const env = { TOOLCELL_HOME: home };
    let isRunning = true;
    const installs = Promise.all(
      ["a", "b", "c"].map((version) => toolcell(["install", notes({ version }), "--yes"], { env })),
    ).finally(() => {
      isRunning = false;
    });
    while (isRunning) {
      await loadInstalled(home, "notes");
      await new Promise((resolve) => setTimeout(resolve, 2));
    }
    expect((await installs).map(({ code }) => code)).toEqual([0, 0, 0]);
    expect((await loadInstalled(home, "notes")).definition.version).toMatch(/^[abc]$/);
    expect(readdirSync(join(home, "packages"))).toHaveLength(2);
  });
});
