import { homedir } from "node:os";
import { resolve } from "node:path";

/** The folder for accounts, grants, audit and installed packages. It may not exist yet. */
export function defaultHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.TOOLCELL_HOME?.trim() || dataFolder());
}

/** Where this system keeps a program's data. */
function dataFolder(): string {
  const { env, platform } = process;
  if (platform === "darwin") return resolve(homedir(), "Library/Application Support/toolcell");
  if (platform === "win32") return resolve(env.LOCALAPPDATA || resolve(homedir(), "AppData/Local"), "toolcell/Data");
  return resolve(env.XDG_DATA_HOME || resolve(homedir(), ".local/share"), "toolcell");
}
