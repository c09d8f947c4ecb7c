import { mkdirSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { librariesIn, notices } from "./notices.ts";

/** Bundles the parts of an ONLYOFFICE plugin into `dist/onlyoffice`, so that exporting one needs no bundler. */
export async function buildBrowser(): Promise<void> {
  // AssemblyScript's standard library is compiled into the plugin's module.
  const libraries = ["node_modules/assemblyscript"];

  async function bundle(entry: string, options: BuildOptions = {}): Promise<string> {
    const { outputFiles, metafile } = await build({
      entryPoints: [`host/frontends/onlyoffice/${entry}`],
      bundle: true,
      minify: true,
      format: "iife",
      target: "chrome109",
      ...options,
      metafile: true,
      write: false,
    });
    libraries.push(...librariesIn(metafile));
    return outputFiles.map((file) => file.text).join("");
  }

  const define = {
    WORKER_SOURCE: JSON.stringify(await bundle("worker/worker.ts")),
    EDITOR_SOURCE: JSON.stringify(await bundle("editor/main.ts", { globalName: "toolcell" })),
    BRIDGE_SOURCE: JSON.stringify(await bundle("agent/bridge.ts", { globalName: "toolcell" })),
  };
  mkdirSync("dist/onlyoffice", { recursive: true });
  writeFileSync("dist/onlyoffice/plugin.js", await bundle("plugin/plugin-page.ts", { define }));
  writeFileSync("dist/onlyoffice/dialog.js", await bundle("plugin/dialog-page.ts"));
  // People read this one, in the helper files, before they add it to their AI plugin.
  writeFileSync("dist/onlyoffice/link.js", await bundle("agent/link.ts", { globalName: "toolcell", minify: false }));
  writeFileSync("dist/onlyoffice/NOTICES.txt", notices(libraries));
}
