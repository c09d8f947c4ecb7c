import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shippedPath } from "../../host/node/paths.ts";

/** Installs someone else's program under .cache/peers, once and without its scripts. Returns its folder. */
export function installPeer(name: string, version: string): string {
  const prefix = shippedPath(".cache", "peers", `${name}-${version}`.replace(/[^\w.]+/g, "-").replace(/^-/, ""));
  const folder = join(prefix, "node_modules", name);
  if (!existsSync(join(prefix, "package-lock.json"))) {
    execSync(`npm install --prefix "${prefix}" --ignore-scripts --no-audit --no-fund ${name}@${version}`, {
      stdio: "pipe",
    });
  }
  return folder;
}
