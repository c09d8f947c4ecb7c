import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

/** The folders of the npm packages that went into a bundle. */
export function librariesIn({ inputs }: Metafile): string[] {
  return Object.keys(inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
}

/** Toolcell's licence and notice files, then those of the npm packages in these folders. */
export function notices(libraries: readonly string[]): string {
  return [noticeOf("."), ...[...new Set(libraries)].map(noticeOf).sort()].join("\n");
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version } = JSON.parse(read("package.json"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file to put beside its bundled copy.`);
  return `===== ${name} ${version} =====\n\n${files.map(read).join("\n\n")}\n`;
}
