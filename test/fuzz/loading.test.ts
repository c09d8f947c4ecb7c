// Whatever the bytes, a package either loads or is refused with a message. It never crashes or hangs the loader.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import fc from "fast-check";
import { parse as parseToml, stringify } from "smol-toml";
import { expect, it } from "vitest";
import { edits } from "../../host/authoring/fuzz/generators/edits.ts";
import { vocabularyOf } from "../../host/authoring/fuzz/learning/vocabulary.ts";
import { changes, report } from "../../host/authoring/install/report.ts";
import { readTarball } from "../../host/authoring/install/tarball.ts";
import { zipPackage } from "../../host/authoring/install/zip.ts";
import { SetupError } from "../../host/core/common/failure.ts";
import { parsePackage } from "../../host/node/packages/parse.ts";
import { readPackage, selectPackageFiles } from "../../host/node/packages/read.ts";
import { checkComponent } from "../../host/node/sandbox/index.ts";
import { instrument } from "../../host/node/sandbox/prepare/instrument.ts";
import { API, COMPONENT, entriesOf, notes, tarball } from "../supply/support.ts";
import { temporaryFolder } from "../support/cli.ts";
import { guestText, RELAY, request } from "../support/components.ts";
import { damaged, runs } from "./runs.ts";

const folder = notes({
  routes: {
    read: { method: "GET", url: `${API}/notes/{note_id}`, query: { "page?": "*" }, when: "note_id" },
    write: { method: "POST", url: `${API}/notes`, parts: [{ json: { a: { $oneOf: ["{read.id}", 1] } } }] },
  },
  own: { services: { save: { path: "{title}" } }, examples: [{ prompt: "Read", arguments: {} }] },
  tool: { network_targets: [{ scheme: "https", host_pattern: "*.example.com", port: 443 }] },
});
const files = await readPackage(folder);
const original = await parsePackage(files, "installed");

/** Runs `load` on each input, and expects some to load and some to be refused. */
async function loadsOrIsRefused<T>(inputs: fc.Arbitrary<T>, count: number, load: (input: T) => Promise<unknown>) {
  const outcomes = new Set();
  const property = fc.asyncProperty(inputs, (input) =>
    load(input).then(
      () => void outcomes.add("loaded"),
      (error) => {
        if (!(error instanceof SetupError)) throw error;
        outcomes.add("refused");
      },
    ),
  );
  await fc.assert(property, runs(count));
  expect(outcomes.size).toBe(2);
}

async function loadAndShow([path, bytes]) {
  const changed = await selectPackageFiles(async (name) => (name === path ? bytes : files.get(name)));
  const loaded = await parsePackage(changed, "installed");
  expect(report(loaded, { full: true }) + report(loaded) + changes(original, loaded)).not.toMatch(/[^\P{Cc}\n]/u);
}

it("a file with damaged bytes", () => {
  const texts = [...files].filter(([path]) => !path.endsWith(".wasm"));
  const inputs = fc.oneof(...texts.map(([path, bytes]) => fc.tuple(fc.constant(path), damaged(bytes))));
  return loadsOrIsRefused(inputs, 600, loadAndShow);
});

it("a well-formed file with wrong values", () => {
  const edited = (path: string, read, write) =>
    fc.array(edits(vocabularyOf(files.get(path))), { minLength: 1, maxLength: 2 }).map((list) => {
      const value = list.reduce((whole, edit) => edit(whole), read(Buffer.from(files.get(path)).toString()));
      return [path, Buffer.from(write(value))];
    });
  // TOML has no null, and its root is a table.
  const toml = (value) => stringify({ ...JSON.parse(JSON.stringify(value, (_, inner) => inner ?? "null")) });
  const inputs = fc.oneof(
    edited("manifest.toml", parseToml, toml),
    edited("toolcell.json", JSON.parse, JSON.stringify),
    edited("schemas/notes/run.input.v1.json", JSON.parse, JSON.stringify),
  );
  return loadsOrIsRefused(inputs, 900, loadAndShow);
});

it("a damaged zip or tarball", async () => {
  const file = join(temporaryFolder(), "archive");
  const saved = (bytes: Uint8Array) => {
    writeFileSync(file, bytes);
    return file;
  };
  await loadsOrIsRefused(damaged(zipPackage(files)), 200, (bytes) => readPackage(saved(bytes)));
  const tar = gunzipSync(tarball(await entriesOf(folder)));
  await loadsOrIsRefused(damaged(tar), 200, (bytes) => readTarball(saved(gzipSync(bytes))));
});

it("a damaged core module is instrumented, keeping its imports and exports, or is refused", async () => {
  const busy = "(loop $a (memory.fill (i32.const 0) (i32.const 0) (local.get $i)) (br_if $a (local.get $i)))";
  const module = await parse(guestText(`${busy} ${request("GET", API)} ${RELAY}`));
  let instrumented = 0;
  const property = fc.property(damaged(module), fc.boolean(), (bytes, pooled) => {
    if (!WebAssembly.validate(bytes)) return void expect(() => instrument(bytes, pooled)).toThrow();
    const before = new WebAssembly.Module(bytes);
    let after;
    try {
      after = new WebAssembly.Module(instrument(bytes, pooled));
    } catch (error) {
      // A refusal is a plain Error. Any other kind is a slip of the rewriter.
      return void expect(error.constructor).toBe(Error);
    }
    instrumented++;
    expect(WebAssembly.Module.imports(after)).toEqual(WebAssembly.Module.imports(before));
    expect(WebAssembly.Module.exports(after)).toEqual(expect.arrayContaining(WebAssembly.Module.exports(before)));
  });
  fc.assert(property, runs(2000));
  expect(instrumented).toBeGreaterThan(100);
});

// Each refusal costs a new process, so there are few.
it("a damaged component loads or is refused", () => {
  const property = fc.asyncProperty(damaged(COMPONENT), async (bytes) => {
    const outcome = await checkComponent({ ...original, component: async () => bytes }).catch((error) => error);
    return outcome === undefined || outcome instanceof SetupError;
  });
  return fc.assert(property, runs(3));
});
