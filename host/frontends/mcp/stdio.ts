import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { MIB } from "../../core/common/limits.ts";
import { printable, truncate } from "../../core/common/text.ts";
import { LOCAL_USER } from "../../core/model/call.ts";
import { type McpOptions, serverFactory } from "./server.ts";
import { forgiveCall } from "./tools.ts";

/** A longer line ends the connection, so leave room for the host to refuse large arguments by name. */
const MAX_LINE_BYTES = 64 * MIB;

/** Serves the operator's own client on stdin and stdout. Resolves when the client hangs up, or `stop` does. */
export function serveOnStdio(options: McpOptions, account: string | undefined, stop: Promise<unknown>): Promise<void> {
  const createServer = serverFactory(options);
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_LINE_BYTES });
  serveStdio(() => createServer({ user: LOCAL_USER, account }), {
    transport,
    onerror: (error) => console.error(`toolcell mcp: ${printable(truncate(error.message, 500))}`),
  });
  stop.then(() => transport.close());
  const { onmessage, onclose } = transport;
  transport.onmessage = (message) => {
    forgiveCall(message);
    onmessage?.(message);
  };
  return new Promise((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
}
