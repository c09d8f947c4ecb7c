// What installed packages add to the start of a server, each with its files read and hashed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { install } from "../../host/authoring/install/install.ts";
import { readCandidate } from "../../host/authoring/install/source.ts";
import { parsePackage } from "../../host/node/packages/parse.ts";
import { createMemoryStore } from "../../host/state/store/memory.ts";
import { CLI, cleanEnvironment, temporaryFolder } from "../support/cli.ts";
import { type Row, takeTurns } from "./row.ts";

const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
const INITIALIZE = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;

async function handshake(home: string): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, "mcp"], { env: cleanEnvironment({ TOOLCELL_HOME: home }) });
  child.stdin.write(INITIALIZE);
  await once(child.stdout, "data");
  const ms = performance.now() - start;
  child.stdin.end();
  await once(child, "exit");
  return ms;
}

export default async function measure(): Promise<Row[]> {
  const [full, empty] = [temporaryFolder(), temporaryFolder()];
  // Copies of a real package, under other ids.
  const { files } = await readCandidate("office");
  for (let count = 0; count < 20; count++) {
    const renamed = new Map(files);
    for (const path of ["manifest.toml", "toolcell.json"]) {
      renamed.set(path, Buffer.from(String(Buffer.from(files.get(path))).replace(/"office(?=[".])/g, `"copy${count}`)));
    }
    const candidate = { ...(await parsePackage(renamed, "installed")), files: renamed, from: "" };
    await install(full, createMemoryStore(), candidate, false);
  }
  const [ours, theirs] = await takeTurns(15, [() => handshake(full), () => handshake(empty)]);
  return [{ work: "MCP handshake with 20 installed packages", unit: "ms", ours, against: "none", theirs }];
}
