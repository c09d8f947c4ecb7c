import type { Service, ServiceContext, Services } from "../core/call/service.ts";
import type { Json, JsonObject } from "../core/common/json.ts";
import { ErrorReply } from "./error-reply.ts";
import type { NodeServiceOptions } from "./options.ts";

interface NodeServices {
  readonly services: Services;
  close(): Promise<void>;
}

type Run = Service["run"];

/** The services that need Node. Each loads its code on first use. */
export function createNodeServices(options: NodeServiceOptions): NodeServices {
  const closed = new AbortController();
  return {
    services: {
      documents: service(false, async () => (await import("./documents/read.ts")).createReader(closed.signal)),
      save: service(true, async () => (await import("./transfer/save.ts")).save.bind(undefined, options)),
      upload: service(true, async () => (await import("./transfer/upload.ts")).upload.bind(undefined, options)),
      relay: service(true, async () => (await import("./transfer/relay.ts")).relay),
    },
    close: async () => closed.abort(),
  };
}

function service(writes: boolean, load: () => Promise<Run>): Service {
  let loading: Promise<Run> | undefined;
  return {
    writes,
    async run(params: JsonObject, context: ServiceContext): Promise<Json> {
      loading ??= load();
      try {
        return await (await loading)(params, context);
      } catch (error) {
        if (error instanceof ErrorReply) return error.result;
        throw error;
      }
    },
  };
}
