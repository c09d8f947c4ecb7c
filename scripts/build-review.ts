import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { librariesIn, notices } from "./notices.ts";

/** Bundles the review page's script and style into `dist/review`. */
export async function buildReview(): Promise<void> {
  const { metafile } = await build({
    entryPoints: ["host/frontends/review/page/main.tsx", "host/frontends/review/page/style.css"],
    outdir: "dist/review",
    bundle: true,
    minify: true,
    format: "iife",
    metafile: true,
  });
  writeFileSync("dist/review/NOTICES.txt", notices(librariesIn(metafile)));
}
