import { zipSync } from "fflate";
import type { PackageFiles } from "../../node/packages/read.ts";

/** A zip holds local time, so only a date made in local time is written alike in every time zone. */
const FIXED_TIME = new Date(2000, 0, 1, 12);

/** Zips a package. The same files give the same bytes, wherever and whenever they are packed. */
export function zipPackage(files: PackageFiles): Uint8Array {
  const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
  return zipSync(Object.fromEntries(sorted), { level: 9, mtime: FIXED_TIME });
}
