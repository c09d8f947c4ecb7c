import { folderIds } from "../../core/call/ids.ts";
import { bundledNames, loadBundled } from "../../node/packages/bundled.ts";

/** The ids in the values of `--within`, for a command that stores or prints them. Throws if one is no id or link. */
export function bundledFolderIds(links: string[]): string[] {
  return folderIds(links, bundledNames().map(loadBundled));
}
