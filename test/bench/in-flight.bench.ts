// Memory for each call that waits on the network, against Extism's JS SDK with a plugin per call.
import { createRequire } from "node:module";
import threads from "node:worker_threads";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { installPeer } from "../support/peers.ts";
import { FILE_ID } from "./canned-drive.ts";
import { cannedHost, cannedTransport, settledMemory } from "./canned-host.ts";
import type { Row } from "./row.ts";

const CALLS = 1000;
/** A thousand would need about 9 GB. */
const EXTISM_CALLS = 100;

/** The least that a plugin can be: it waits for the host once. */
const PLUGIN = `(module
  (import "extism:host/user" "wait" (func $wait (param i64) (result i64)))
  (memory (export "memory") 1)
  (func (export "run") (result i32) (drop (call $wait (i64.const 0))) (i32.const 0)))`;

// Extism's workers would otherwise inherit this process's TypeScript loader, and be charged for it.
threads.Worker = class extends threads.Worker {
  constructor(file: string | URL, options?: threads.WorkerOptions) {
    super(file, { ...options, execArgv: ["--no-warnings"] });
  }
};

let gate = Promise.resolve();
let waiting = 0;

function wait(): Promise<void> {
  waiting++;
  return gate;
}

async function kilobytesEach(count: number, call: () => Promise<unknown>): Promise<number> {
  await call();
  const before = await settledMemory();
  let open = () => {};
  gate = new Promise((resolve) => {
    open = resolve;
  });
  waiting = 0;
  const calls = Promise.all(Array.from({ length: count }, call));
  while (waiting < count) await Promise.race([calls, new Promise((resolve) => setTimeout(resolve, 100))]);
  const during = await settledMemory();
  open();
  await calls;
  return ((during - before) * 1000) / count;
}

export default async function measure(): Promise<Row[]> {
  const { createPlugin } = createRequire(installPeer("@extism/extism", "1.0.3"))("@extism/extism");
  const host = await cannedHost({ transport: (request) => wait().then(() => cannedTransport(request)) });
  const ours = await kilobytesEach(CALLS, () => host.succeed("google-drive.trash_file", { file_id: FILE_ID }));
  await host.close();

  const wasm = [{ module: await WebAssembly.compile((await parse(PLUGIN)) as BufferSource) }];
  const functions = { "extism:host/user": { wait: () => wait().then(() => 0n) } };
  const theirs = await kilobytesEach(EXTISM_CALLS, async () => {
    // Without JSPI, Extism can wait for the host only from a worker.
    const plugin = await createPlugin({ wasm }, { runInWorker: true, functions });
    await plugin.call("run");
    await plugin.close();
  });
  const against = `Extism, a minimal plugin per call, ${EXTISM_CALLS} in flight`;
  return [{ work: "Memory for each of 1,000 calls in flight", unit: "KB", ours, against, theirs }];
}
