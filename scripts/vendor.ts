// Copies the parts of Binaryen and jco that Toolcell uses into dist/vendor.
// As dependencies they would take 125 MB, mostly for programs that Toolcell never runs.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { notices } from "./notices.ts";

const JCO = "@bytecodealliance/jco-transpile";

/** What the bundles import in place of each library. `#vendor` is in package.json's `imports`. */
export const VENDORED: Record<string, string> = {
  "assemblyscript/binaryen": "#vendor/binaryen/index.js",
  [JCO]: "#vendor/jco/dist/index.js",
  [`${JCO}/wasm-tools`]: "#vendor/jco/dist/wasm-tools.js",
};

export async function vendorTools(): Promise<void> {
  // The version that the compiler asks for, so that an author's project can use this copy too.
  const binaryen = dirname(createRequire(import.meta.resolve("assemblyscript")).resolve("binaryen"));
  const jco = dirname(dirname(fileURLToPath(import.meta.resolve(JCO))));
  rmSync("dist/vendor", { recursive: true, force: true });
  copyBinaryen(binaryen, "dist/vendor/binaryen");
  await copyJco(jco, "dist/vendor/jco");
  writeFileSync("dist/vendor/NOTICES.txt", notices([binaryen, jco]));
}

/** The package without its nine command-line programs. */
function copyBinaryen(from: string, to: string): void {
  for (const file of ["index.js", "index.d.ts", "LICENSE"]) cpSync(join(from, file), join(to, file));
  const { name, version, license, type, main, typings } = JSON.parse(readFileSync(join(from, "package.json"), "utf8"));
  writeFileSync(join(to, "package.json"), JSON.stringify({ name, version, license, type, main, typings }, null, 2));
}

/** Keeps jco's two folders, since its scripts find its WebAssembly modules by their relative paths. */
async function copyJco(from: string, to: string): Promise<void> {
  cpSync(join(from, "vendor"), join(to, "vendor"), { recursive: true, filter: (path) => !/\.(js|ts)$/.test(path) });
  await build({
    input: ["index.js", "wasm-tools.js"].map((file) => join(from, "dist", file)),
    platform: "node",
    external: /^@bytecodealliance\/preview2-shim/,
    // A native library that jco loads at once, and calls only when it is asked to minify.
    plugins: [
      {
        name: "without-minifier",
        resolveId: (id) => (id === "oxc-minify" ? "\0minifier" : null),
        load: (id) => (id === "\0minifier" ? "export let minify;" : null),
      },
    ],
    checks: { moduleLevelDirective: false },
    output: { dir: join(to, "dist") },
  });
}
