import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/bin.cjs", import.meta.url));

export function temporaryFolder() {
  return mkdtempSync(join(tmpdir(), "toolcell-test-"));
}

/** The environment for a test's own Toolcell: a new home folder, and none of the developer's settings. */
export function cleanEnvironment(env: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TOOLCELL_"));
  const own = { TOOLCELL_HOME: env.TOOLCELL_HOME ?? temporaryFolder(), TOOLCELL_BROWSER: "none" };
  return { ...Object.fromEntries(inherited), ...own, ...env };
}

/** Runs the built CLI to its end, without a terminal. */
export async function toolcell(
  args: string[],
  options: { env?: Record<string, string>; input?: string | Buffer; cwd?: string } = {},
) {
  const child = spawn(process.execPath, [CLI, ...args], { env: cleanEnvironment(options.env), cwd: options.cwd });
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code: code as number, stdout, stderr };
}
