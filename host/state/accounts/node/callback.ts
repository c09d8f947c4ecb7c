// The loopback listener that the browser returns to. It lives for one login.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, SetupError } from "../../../core/common/failure.ts";
import { parseUrl } from "../../../core/common/url.ts";

export interface Callback {
  readonly redirectUri: string;
  /** The query of the first address that carries this login's state. */
  readonly returned: Promise<URLSearchParams>;
  /** For an address that a person pasted. False if it is not this login's. */
  offer(address: string): boolean;
  close(): void;
}

/** Listens on a free port, or at `registered` for a client that the vendor holds to one address. */
export async function listenForCallback(state: string, registered?: string): Promise<Callback> {
  const wanted = new URL(registered ?? "http://127.0.0.1:0");
  let deliver: ((query: URLSearchParams) => void) | undefined;
  const returned = new Promise<URLSearchParams>((resolve) => {
    deliver = resolve;
  });

  function offer(address: string): boolean {
    const query = parseUrl(address.trim(), wanted.href)?.searchParams;
    if (!deliver || query?.get("state") !== state || !(query.has("code") || query.has("error"))) return false;
    deliver(query);
    deliver = undefined;
    return true;
  }

  const server = createServer((request, response) => {
    const accepted = request.method === "GET" && request.headers.host === wanted.host && offer(request.url ?? "");
    response.writeHead(accepted ? 200 : 400, {
      "content-type": "text/plain; charset=utf-8",
      "cache-control": "no-store",
      connection: "close",
    });
    response.end(
      accepted ? "You can close this tab and return to the terminal." : "This is not the sign-in under way.",
    );
  });
  await once(server.listen(Number(wanted.port), "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new SetupError(`Cannot listen at ${wanted.origin} for the sign-in: ${messageOf(error)}.`);
  });
  wanted.port = String((server.address() as AddressInfo).port);
  // A browser keeps spare connections open, which must not keep the process.
  server.on("connection", (socket) => socket.unref());
  return { redirectUri: registered ?? wanted.origin, returned, offer, close: () => server.close() };
}
