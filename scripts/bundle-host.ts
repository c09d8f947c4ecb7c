import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { librariesIn, notices } from "./notices.ts";

const FOR_NODE = {
  bundle: true,
  platform: "node",
  target: "node20",
  // Node has them. esbuild would otherwise build each such pattern anew at every use.
  supported: { "regexp-unicode-property-escapes": true },
} satisfies BuildOptions;

/** Large, needed by few calls, and open to `require`. Every other library is copied into the bundle of `call`. */
const LOADED_ON_USE = /^(ajv|ajv\/.*|ioredis|jsonc-parser|lru-cache|rate-limiter-flexible|re2js|undici|yauzl)$/;

/** Bundles the library, the CLI and each `*.entry.ts` (a worker or child process) into `dist`. */
export async function bundleHost(): Promise<void> {
  const entries = readdirSync("host", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".entry.ts"))
    .map((path) => ({ in: join("host", path), out: basename(path, ".entry.ts") }));
  rmSync("dist/chunks", { recursive: true, force: true });
  await build({
    ...FOR_NODE,
    entryPoints: [
      { in: "host/index.ts", out: "index" },
      { in: "host/testing.ts", out: "testing" },
      { in: "host/frontends/cli/main.ts", out: "cli" },
      ...entries,
    ],
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
    packages: "external",
  });
}

/** `toolcell call` once more, with its libraries, as one script whose bytecode V8 can keep (host/frontends/cli/code-cache.ts). */
export async function bundleCall(): Promise<void> {
  rmSync("dist/call", { recursive: true, force: true });
  const { metafile } = await build({
    ...FOR_NODE,
    entryPoints: ["host/frontends/cli/call-only.ts"],
    outfile: "dist/call/call.cjs",
    format: "cjs",
    // Such a script has no `import`.
    supported: { ...FOR_NODE.supported, "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname" },
    alias: { "node:http2": "./scripts/no-http2.ts" },
    plugins: [{ name: "leave", setup: (it) => it.onResolve({ filter: LOADED_ON_USE }, () => ({ external: true })) }],
    // Less to read. Names stay, for stack traces.
    minifyWhitespace: true,
    legalComments: "external",
    metafile: true,
  });
  writeFileSync("dist/call/NOTICES.txt", notices(librariesIn(metafile)));
  await build({ ...FOR_NODE, entryPoints: ["host/frontends/cli/bin.ts"], outfile: "dist/bin.cjs", format: "cjs" });
}
