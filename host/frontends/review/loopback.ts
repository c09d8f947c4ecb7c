import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, SetupError } from "../../core/common/failure.ts";
import { LOCAL_USER } from "../../core/model/call.ts";
import { createMemoryStore } from "../../state/store/memory.ts";
import type { ReviewParts } from "./api.ts";
import { ReviewServer } from "./server.ts";
import { issueLink } from "./sessions.ts";

export interface LoopbackPage {
  /** A new link that signs in once. */
  link(lastsMs: number): Promise<string>;
  close(): Promise<void>;
}

/** Serves the operator's own review page. Its sessions end with it, so whoever takes the port next gains nothing. */
export async function serveOnLoopback(parts: ReviewParts, port = 0): Promise<LoopbackPage> {
  const sessions = createMemoryStore();
  const review = new ReviewServer(parts, sessions, ["127.0.0.1", "localhost"]);
  const server = createServer((request, response) => review.serve(request, response)).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    throw new SetupError(`Cannot listen: ${messageOf(error)}. Choose another --port.`);
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    link: (lastsMs) => issueLink(sessions, LOCAL_USER, origin, lastsMs),
    async close() {
      server.close();
      await review.close();
      server.closeAllConnections();
    },
  };
}
