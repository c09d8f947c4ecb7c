import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../../core/common/failure.ts";
import type { Package } from "../../../core/model/definition.ts";
import { ifPresent } from "../../../node/home/private-file.ts";
import type { PolicyFile } from "../policy.ts";

export function policyPath(home: string): string {
  return join(home, "policy.toml");
}

/** Reads the policy file, if any. One with a fault is refused whole, since a lost rule might have denied something. */
export async function loadPolicy(home: string, packages: readonly Package[]): Promise<PolicyFile | undefined> {
  const path = policyPath(home);
  const text = ifPresent(() => readFileSync(path, "utf8"));
  if (text !== undefined) return (await import("./parse.ts")).parsePolicy(text, path, packages);
  // Windows hides the extension that Notepad adds.
  if (existsSync(`${path}.txt`)) throw new SetupError(`Rename ${path}.txt to policy.toml, or remove it.`);
  return undefined;
}
