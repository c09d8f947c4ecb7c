import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Valkey {
  readonly url: string;
  /** Kills the server as a crash would. What it acknowledged stays on disk. */
  kill(): Promise<void>;
  /** Freezes the server until `work` ends. Commands that reach it meanwhile run late. */
  pauseDuring(work: () => Promise<unknown>): Promise<void>;
  /** Starts it again, on the same port and data. */
  start(): Promise<void>;
  /** Kills it and deletes its data. */
  close(): Promise<void>;
}

/** Starts `valkey-server` or `redis-server` from PATH on a free loopback port, writing every change to disk. */
export async function startValkey(...settings: string[]): Promise<Valkey> {
  const program = ["valkey-server", "redis-server"].find((name) => !spawnSync(name, ["--version"]).error);
  if (!program) throw new Error("This suite needs valkey-server or redis-server on PATH.");
  const folder = mkdtempSync(join(tmpdir(), "toolcell-valkey-"));
  const port = await freePort();
  const options = { bind: "127.0.0.1", port, dir: folder, appendonly: "yes", appendfsync: "always", save: "" };
  const args = [...Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]), ...settings];
  let server: ChildProcess | undefined;

  const start = (): Promise<void> =>
    new Promise((resolve, reject) => {
      let log = "";
      server = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
      server.once("exit", () => reject(new Error(`${program} stopped:\n${log}`)));
      server.stdout?.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Ready to accept connections")) resolve();
      });
    });
  const kill = async (): Promise<void> => {
    if (server?.kill("SIGKILL")) await once(server, "exit");
  };

  await start();
  return {
    url: `redis://127.0.0.1:${port}`,
    start,
    kill,
    async pauseDuring(work) {
      server?.kill("SIGSTOP");
      await work().finally(() => server?.kill("SIGCONT"));
    },
    async close() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
