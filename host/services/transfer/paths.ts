import { mkdir, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { CallError } from "../../core/common/failure.ts";
import { type Json, type JsonObject, member } from "../../core/common/json.ts";
import { type Call, LOCAL_USER } from "../../core/model/call.ts";
import { defaultHome } from "../../node/home/folder.ts";
import { isInside } from "../../node/paths.ts";
import type { NodeServiceOptions } from "../options.ts";

/** A setting's value, if it is exactly one approved argument. A package's own constant counts for nothing. */
export function approvedSetting(call: Call, alias: string, name: string): Json | undefined {
  const settings: JsonObject = member(call.tool.services, alias) ?? {};
  const argument = /^\{(\w+)\}$/.exec(String(member(settings, name)))?.[1];
  return argument === undefined ? undefined : member(call.args, argument);
}

/** Where the call's `path` really leads, if that is inside the operator's folders. It need not exist. */
export async function permittedPath(options: NodeServiceOptions, call: Call, alias: string): Promise<string> {
  const path = approvedSetting(call, alias, "path");
  if (typeof path !== "string" || path.trim() === "" || path.includes("\0")) {
    throw new CallError("input", "invalid_path", "Give the path of a local file, as an argument of the call.");
  }
  const named = await Promise.all(options.files.map((folder) => usersFolder(resolve(expandTilde(folder)), call.user)));
  const folders = await Promise.all(named.map(resolveLinks));
  if (folders[0] === undefined) {
    const message = "No local folder is open to transfers. Ask the operator to name one: --files DIR, or `files`.";
    throw new CallError("input", "no_file_folders", message);
  }
  // At a shell a relative path starts from the working folder; a model knows only the folder that it was given.
  const asTyped = resolve(expandTilde(path));
  const startsInside = [...named, ...folders].some((folder) => isInside(folder, asTyped));
  const real = await resolveLinks(startsInside ? asTyped : resolve(folders[0], expandTilde(path)));
  if (!folders.some((folder) => isInside(folder, real))) {
    const message = `${path} is outside the folders open to transfers. Use a path inside ${folders.join(" or ")}.`;
    throw new CallError("input", "path_not_allowed", message);
  }
  const homes = await Promise.all(
    [resolve(options.home ?? defaultHome()), defaultHome(), defaultHome({})].map(resolveLinks),
  );
  // Many file systems ignore case, and cannot tell us the spelling of a folder that does not exist yet.
  if (homes.some((home) => isInside(home.toLowerCase(), real.toLowerCase()))) {
    throw new CallError("input", "path_not_allowed", `${path} is in Toolcell's own state folder. Use another path.`);
  }
  return real;
}

/** On a shared host, each user has only a folder of their own inside each of the operator's. */
async function usersFolder(folder: string, user: string): Promise<string> {
  if (user === LOCAL_USER) return folder;
  const name = user.replace(
    /^\.|\.$|[^a-z0-9._@+-]/g,
    (unit) => `%${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const own = join(folder, name || "%");
  await mkdir(own, { recursive: true, mode: 0o700 });
  return own;
}

/** An MCP client's settings and a model's arguments pass through no shell. */
function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

/** Resolves as much of the path as can be. Using the rest then fails, or makes it. */
async function resolveLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    return dirname(path) === path ? path : join(await resolveLinks(dirname(path)), basename(path));
  }
}
