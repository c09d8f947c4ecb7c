import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

/** Bundles the library, the CLI and each `*.entry.ts` (a worker or child process) into `dist`. */
export async function bundleHost(): Promise<void> {
  const entries = readdirSync("host", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".entry.ts"))
    .map((path) => ({ in: join("host", path), out: basename(path, ".entry.ts") }));
  rmSync("dist/chunks", { recursive: true, force: true });
  await build({
    entryPoints: [
      { in: "host/index.ts", out: "index" },
      { in: "host/testing.ts", out: "testing" },
      { in: "host/frontends/cli/main.ts", out: "cli" },
      ...entries,
    ],
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    platform: "node",
    target: "node20",
    // Node has them. esbuild would otherwise build each such pattern anew at every use.
    supported: { "regexp-unicode-property-escapes": true },
    format: "esm",
    packages: "external",
  });
  // The executable. Its path must stay, because `toolcell export mcp` writes it into clients' settings.
  writeFileSync("dist/bin.cjs", '#!/usr/bin/env node\nimport("./cli.js");\n', { mode: 0o755 });
}
