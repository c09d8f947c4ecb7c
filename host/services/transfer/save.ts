import { randomUUID } from "node:crypto";
import type { Stats } from "node:fs";
import { link, lstat, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ServiceContext } from "../../core/call/service.ts";
import { CallError } from "../../core/common/failure.ts";
import type { JsonObject } from "../../core/common/json.ts";
import { rename } from "../../node/home/rename.ts";
import { readSource } from "../download.ts";
import type { NodeServiceOptions } from "../options.ts";
import { downloadTo, errorCode, onDisk, withScratch } from "./disk.ts";
import { approvedSetting, permittedPath } from "./paths.ts";

/** The `save` service: a download appears at the approved path whole, or not at all. */
export function save(options: NodeServiceOptions, params: JsonObject, context: ServiceContext): Promise<JsonObject> {
  const { call } = context;
  return onDisk(async () => {
    const source = readSource(params);
    const path = await permittedPath(options, call, "save");
    const overwrite = approvedSetting(call, "save", "overwrite") === true;
    const existing = await statIfPresent(path);
    if (existing?.isDirectory() || /[/\\]$/.test(String(approvedSetting(call, "save", "path")))) {
      throw new CallError("input", "not_a_file", `${path} is a folder. Add the name to save the file under.`);
    }
    if (existing && !overwrite) throw alreadyExists(path);

    // The partial file lies near the target, since a rename cannot cross file systems. Missing folders are made last.
    const partial = join(await nearestFolder(path), `.toolcell-${randomUUID()}.part`);
    return withScratch(partial, context, async () => {
      // A private file stays private when it is replaced.
      const mode = existing?.isFile() ? (existing.mode & 0o777) | 0o200 : 0o666;
      const { size, sha256 } = await downloadTo(partial, { mode, flush: true }, source, context);
      // A download is long enough for a folder to have been swapped for a link.
      if ((await permittedPath(options, call, "save")) !== path) {
        throw new CallError("operation_failed", "file_changed", `${path} moved during the download. Try again.`);
      }
      call.deadline.throwIfEnded();
      await mkdir(dirname(path), { recursive: true });
      await (overwrite ? rename(partial, path) : placeWithoutReplacing(partial, path));
      return { path, size, sha256 };
    });
  });
}

async function placeWithoutReplacing(partial: string, path: string): Promise<void> {
  try {
    await link(partial, path).catch(async () => {
      // FAT and some network shares have no hard links. There, claim the name and then fill it.
      await writeFile(path, "", { flag: "wx" });
      await rename(partial, path);
    });
  } catch (error) {
    throw errorCode(error) === "EEXIST" ? alreadyExists(path) : error;
  }
}

async function nearestFolder(path: string): Promise<string> {
  const folder = dirname(path);
  return folder === path || (await statIfPresent(folder)) ? folder : nearestFolder(folder);
}

function statIfPresent(path: string): Promise<Stats | undefined> {
  return lstat(path).catch((error: unknown) => (errorCode(error) === "ENOENT" ? undefined : Promise.reject(error)));
}

function alreadyExists(path: string): CallError {
  return new CallError("input", "file_exists", `${path} already exists. Choose another path, or set overwrite.`);
}
