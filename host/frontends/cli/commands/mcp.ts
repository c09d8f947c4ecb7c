import { type Command, InvalidArgumentError, Option } from "commander";
import { parseUrl } from "../../../core/common/url.ts";
import { openHost } from "../../../node/open.ts";
import type { McpOptions } from "../../mcp/server.ts";
import { ReviewOpener } from "../../review/opener.ts";
import { addServerOptions, hostOptions, runnable, type ServerFlags } from "../options.ts";
import { stopSignal } from "../stop.ts";
import { parsePort, wholeNumber } from "../values.ts";

interface Flags extends ServerFlags {
  readonly http?: boolean;
  readonly port: number;
  readonly bind: string;
  readonly allowHost?: string[];
  readonly maxRequests: number;
  readonly drainSeconds: number;
}

export default function define(command: Command): void {
  addServerOptions(command)
    .description("Serve the tools over MCP: to one client on stdin and stdout, or with --http to everyone with a key.")
    .optionsGroup("Shared server:")
    .option("--http", "serve Streamable HTTP at /mcp; every request needs a key from `toolcell key issue`")
    .addOption(httpOption("--port <port>", "0 takes a free one").argParser(parsePort).default(8710))
    .addOption(httpOption("--bind <address>", "the address to listen on").default("127.0.0.1"))
    .addOption(httpOption("--allow-host <name>", "a name that clients use for it (repeatable)").argParser(addHostname))
    .addOption(
      httpOption("--max-requests <count>", "refuse more open requests than this; one user may hold half")
        .argParser(wholeNumber(1, 1_000_000))
        .default(4096),
    )
    .addOption(
      httpOption("--drain-seconds <seconds>", "how long open requests may take after SIGTERM")
        .argParser(wholeNumber(0, 86_400))
        .default(60),
    )
    .action(serve);
}

async function serve(flags: Flags): Promise<void> {
  const { host, state } = await openHost(hostOptions(flags));
  const opener = new ReviewOpener({ host, store: state.store });
  const mcp = { host, store: state.store, opener, readOnly: flags.readOnly };
  try {
    await (flags.http ? serveHttp(mcp, flags) : serveStdio(mcp, flags));
  } finally {
    await opener.close();
    await host.close();
  }
}

async function serveStdio(mcp: McpOptions, { account }: Flags): Promise<void> {
  const { serveOnStdio } = await import("../../mcp/stdio.ts");
  if (process.stdin.isTTY)
    console.error(runnable("Waiting for an MCP client on stdin. To set one up: toolcell export mcp"));
  await serveOnStdio(mcp, account, stopSignal());
}

async function serveHttp(mcp: McpOptions, flags: Flags): Promise<void> {
  const { listen } = await import("../../mcp/http/listener.ts");
  const { bind: address, port, allowHost: hostnames = [], maxRequests, account } = flags;
  const stopped = stopSignal();
  const listener = await listen(mcp, { address, port, hostnames, maxRequests, account });
  console.error(`Serving MCP at ${listener.url}`);
  await stopped;
  console.error(`Stopping: open requests have ${flags.drainSeconds} s to finish.`);
  await listener.drain(flags.drainSeconds * 1000);
}

function httpOption(flags: string, description: string): Option {
  return new Option(flags, description).implies({ http: true });
}

/** People also paste the server's URL, or add its port. */
function addHostname(text: string, earlier: string[] = []): string[] {
  const url = parseUrl(text.includes("://") ? text : `http://${text.trim()}`);
  if (!url?.hostname || url.hostname.includes("*")) throw new InvalidArgumentError("Write it as mcp.example.com.");
  return [...earlier, url.hostname];
}
