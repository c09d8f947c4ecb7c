// Renames that outwait a virus scanner or an indexer. On Windows, a rename fails while one has either file open.
import fs from "stubborn-fs";

/** Elsewhere, the same errors are final. */
function patience(): { timeout: number } {
  return { timeout: process.platform === "win32" ? 5000 : 0 };
}

export function rename(from: string, to: string): Promise<void> {
  return fs.retry.rename(patience())(from, to);
}

export function renameSync(from: string, to: string): void {
  fs.retry.renameSync(patience())(from, to);
}
