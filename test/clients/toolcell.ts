// Toolcell as a user sets it up, in front of the Drive simulator: signed in, and with a client's config exported.
import { expect, onTestFinished } from "vitest";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { startHostProcess } from "../mcp/support.ts";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { temporaryFolder, toolcell } from "../support/cli.ts";

export const TRANSPORTS = ["stdio", "http"] as const;

/** `flags` are more options for the server. Everything stops when the test ends. */
export async function setUpToolcell(client: string, transport: "stdio" | "http", flags: string[] = []) {
  const drive = await startDriveSimulator();
  const auth = await startAuthServer(drive);
  onTestFinished(async () => void (await Promise.all([drive.close(), auth.close()])));
  const env = { TOOLCELL_HOME: temporaryFolder() };
  const user = transport === "http" ? ["--user", "sales"] : [];
  await signIn(auth, env, user);

  async function run(...args: string[]) {
    const { code, stdout, stderr } = await toolcell(args, { env });
    expect(code, stderr).toBe(0);
    return stdout;
  }
  async function connect() {
    if (transport === "stdio") return { config: await run("export", "mcp", client, ...auth.flags, ...flags), env: {} };
    const host = await startHostProcess([...auth.flags, ...flags], env);
    onTestFinished(async () => void (await host.stop()));
    const key = (await run("key", "issue", "sales")).trim();
    return { config: await run("export", "mcp", client, "--url", host.url), env: { TOOLCELL_KEY: key } };
  }
  /** Runs a command for the signed-in user, such as `grant`. */
  const asUser = (...args: string[]) => run(...args, ...user);
  return { drive, env, asUser, connection: await connect() };
}
