// One HTTP server with 1,000 calls in flight, each listing 10 files from a Drive that answers in 100 ms.
// Toolcell checks keys, reads stored accounts, rate limits and writes its audit log. The peer has no authentication.
// The clients and Drive share this process, so that the server has a core to itself on a machine with two.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { signIn, startAuthServer } from "../support/accounts.ts";
import { CLI, temporaryFolder, toolcell } from "../support/cli.ts";
import { cannedReply } from "./canned-drive.ts";
import { INITIALIZE, INITIALIZED, LOOPBACK_ONLY, PEER, peerServer } from "./mcp-peer.ts";
import { callsPerSecond, type Row } from "./row.ts";

const IN_FLIGHT = 1000;
const DRIVE_MS = 100;
const USERS = ["sales", "legal", "support", "finance"];
const JSON_HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

async function listening(server) {
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return server.address().port;
}

/** Starts a server on a free port, and waits until it takes connections. */
async function startServer(args: string[], env: Record<string, string>) {
  const probe = createServer();
  const port = await listening(probe);
  await once(probe.close(), "close");
  const child = spawn(process.execPath, [...LOOPBACK_ONLY, ...args, "--port", port], { env, stdio: "ignore" });
  process.on("exit", () => child.kill("SIGKILL"));
  const pool = new Pool(`http://127.0.0.1:${port}`, { connections: IN_FLIGHT });
  async function post(headers, message) {
    const body = JSON.stringify(message);
    const reply = await pool.request({ path: "/mcp", method: "POST", headers: { ...JSON_HEADERS, ...headers }, body });
    return { headers: reply.headers, text: await reply.body.text() };
  }
  while (!(await post({}, {}).catch(() => false))) {
    if (child.exitCode !== null) throw new Error(`${args.join(" ")} did not start.`);
    await sleep(100);
  }
  return { post, stop: () => pool.destroy().then(() => child.kill("SIGKILL")) };
}

/** `clients` are each one's headers. */
async function load(server, clients: object[], params: object) {
  let id = 0;
  const latencies: number[] = [];
  async function call() {
    const startedAt = performance.now();
    const { text } = await server.post(clients[++id % clients.length], {
      jsonrpc: "2.0",
      id,
      method: "tools/call",
      params,
    });
    if (!text.includes("Quarterly report 9")) throw new Error(`A call failed: ${text}`);
    latencies.push(performance.now() - startedAt);
  }
  await callsPerSecond(call, IN_FLIGHT, 5000);
  latencies.length = 0;
  const rate = await callsPerSecond(call, IN_FLIGHT, 12_000);
  return { rate, p99: latencies.sort((a, b) => a - b)[Math.floor(latencies.length * 0.99)] };
}

async function measureToolcell(driveUrl: string) {
  const env = { TOOLCELL_HOME: temporaryFolder() };
  writeFileSync(join(env.TOOLCELL_HOME, "policy.toml"), "[limits]\nrequests_per_minute = 1_000_000\n");
  const auth = await startAuthServer({
    endpoints: { "https://www.googleapis.com": driveUrl },
    issueToken: ({ token }) => token,
  });
  const clients = [];
  for (const user of USERS) {
    await signIn(auth, env, ["--user", user]);
    clients.push({ authorization: `Bearer ${(await toolcell(["key", "issue", user], { env })).stdout.trim()}` });
  }
  const server = await startServer([CLI, "mcp", "--http", ...auth.flags], env);
  const name = "google-drive_list_files";
  const params = { name, arguments: { page_size: 10 } };
  const older = await load(server, clients, params);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name };
  const newer = await load(
    server,
    clients.map((client) => ({ ...client, ...headers })),
    { ...params, _meta },
  );
  await server.stop();
  return { older, newer };
}

async function measurePeer(driveUrl: string) {
  const { program, env } = peerServer();
  const redirect = join(env.HOME, "redirect.cjs");
  const googleapis = `require("node:module").createRequire(${JSON.stringify(program)})("googleapis")`;
  writeFileSync(
    redirect,
    `const { google } = ${googleapis};
     const drive = google.drive.bind(google);
     google.drive = (options) => drive({ ...options, rootUrl: "${driveUrl}" });`,
  );
  const server = await startServer(
    ["--require", redirect, program, "start", "--transport", "http", "--host", "127.0.0.1"],
    env,
  );
  const clients = [];
  for (const _ of USERS) {
    const session = { "mcp-session-id": (await server.post({}, INITIALIZE)).headers["mcp-session-id"] };
    await server.post(session, INITIALIZED);
    clients.push(session);
  }
  const figures = await load(server, clients, { name: "listFolder", arguments: { pageSize: 10 } });
  await server.stop();
  return figures;
}

export default async function measure(): Promise<Row[]> {
  const drive = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const reply = request.url.includes("pageSize") ? cannedReply("GET", request.url) : "{}";
    setTimeout(() => response.setHeader("content-type", "application/json").end(reply), DRIVE_MS);
  });
  const driveUrl = `http://127.0.0.1:${await listening(drive)}`;
  const { older, newer } = await measureToolcell(driveUrl);
  const peer = await measurePeer(driveUrl);
  return Object.entries({ "2025-11-25": older, "2026-07-28": newer }).flatMap(([revision, { rate, p99 }]) => {
    const work = `\`toolcell mcp --http\`, 1,000 in flight, MCP ${revision}`;
    const against = `${PEER}, MCP 2025-11-25`;
    return [
      { work, unit: "calls/s", ours: rate, against, theirs: peer.rate },
      { work: `${work}, p99`, unit: "ms", ours: p99, against, theirs: peer.p99 },
    ];
  });
}
