// A child process that prepares components, one at a time.
import { setFlagsFromString } from "node:v8";
import { messageOf } from "../../../core/common/failure.ts";
import type { Prepared } from "./component.ts";

export interface PrepareRequest {
  readonly component: Uint8Array;
  readonly forWorker: boolean;
}

export type PrepareReply = { readonly prepared: Prepared } | { readonly refusal: string };

// Before the tools load: each gets 1 GiB at most, and none is optimised while a module's compile cost is measured.
setFlagsFromString("--wasm-max-mem-pages=16384 --no-wasm-tier-up --no-wasm-dynamic-tiering");

async function answer({ component, forWorker }: PrepareRequest): Promise<PrepareReply> {
  try {
    const { prepareComponent } = await import("./component.ts");
    return { prepared: await prepareComponent(component, forWorker) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}

process.on("message", async (request: PrepareRequest) => process.send?.(await answer(request)));
// An orderly exit would wait for a compilation to end.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
