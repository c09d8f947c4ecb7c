import { resolve } from "node:path";
import envPaths from "env-paths";

/** The folder for accounts, grants, audit and installed packages. It may not exist yet. */
export function defaultHome(env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env.TOOLCELL_HOME?.trim() || envPaths("toolcell", { suffix: "" }).data);
}
