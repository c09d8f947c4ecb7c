import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, relative, sep } from "node:path";

// Toolcell's own folder. It is searched for, because this file runs from the source tree and from bundles.
const root = packageAround(import.meta.dirname);

function packageAround(folder: string): string {
  const isRoot = existsSync(join(folder, "package.json")) || folder === dirname(folder);
  return isRoot ? folder : packageAround(dirname(folder));
}

/** A file that ships with Toolcell, such as `dist/packages/google-drive`. */
export function shippedPath(...segments: string[]): string {
  return join(root, ...segments);
}

/** A CommonJS module that ships with Toolcell, such as a validator that the build generated. */
export function requireShipped(...segments: string[]): ReturnType<NodeJS.Require> {
  return createRequire(shippedPath("package.json"))(shippedPath(...segments));
}

/** Whether `path` is `folder` or lies under it, by whole segments. Resolve symlinks in both first. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
