import { readdirSync } from "node:fs";
import { join } from "node:path";

const NOT_SOURCE = /^(\..*|node_modules|dist)$/;

/** A project's folder and those below it, without dependencies and build output. */
export function sourceFolders(folder: string): string[] {
  const inner = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name))
    .flatMap((entry) => sourceFolders(join(folder, entry.name)));
  return [folder, ...inner.sort()];
}

export function sourceFiles(projectDir: string, pattern: RegExp): string[] {
  return sourceFolders(projectDir).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => join(folder, name)),
  );
}
