// From starting a stdio server to its answer to `tools/list`, and its resident memory at that moment.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI, temporaryFolder } from "../support/cli.ts";
import { INITIALIZE, INITIALIZED, LOOPBACK_ONLY, PEER, peerServer } from "./mcp-peer.ts";
import { median, type Row, takeTurns } from "./row.ts";

function contender(args: string[], env: Record<string, string>) {
  const megabytes: number[] = [];
  async function start() {
    const startedAt = performance.now();
    const child = spawn(process.execPath, [...LOOPBACK_ONLY, ...args], { env, stdio: ["pipe", "pipe", "ignore"] });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const write = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
    write(INITIALIZE);
    await lines.next();
    write(INITIALIZED);
    write({ jsonrpc: "2.0", id: 1, method: "tools/list" });
    const { value } = await lines.next();
    const ms = performance.now() - startedAt;
    if (!JSON.parse(value).result?.tools.length) throw new Error(`${args[0]} listed no tools: ${value}`);
    megabytes.push(Number(execFileSync("ps", ["-o", "rss=", "-p", String(child.pid)])) / 1024);
    child.kill("SIGKILL");
    await once(child, "exit");
    return ms;
  }
  return { start, megabytes };
}

export default async function measure(): Promise<Row[]> {
  const { program, env } = peerServer();
  const toolcell = contender([CLI, "mcp"], {
    TOOLCELL_HOME: temporaryFolder(),
    TOOLCELL_GOOGLE_TOKEN: "benchmark-token",
  });
  const peer = contender([program], env);
  const [ours, theirs] = await takeTurns(15, [toolcell.start, peer.start]);
  const memory = { ours: median(toolcell.megabytes), theirs: median(peer.megabytes) };
  return [
    { work: "`toolcell mcp`, start to `tools/list`", unit: "ms", ours, against: PEER, theirs },
    { work: "`toolcell mcp`, memory by then", unit: "MB", ...memory, against: PEER },
  ];
}
