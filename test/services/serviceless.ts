import { createRuntime } from "../../host/core/call/runtime.ts";
import { checkEndpoints } from "../../host/core/egress/endpoints.ts";
import { loadPackages } from "../../host/node/packages/load.ts";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { createNodeTransport } from "../../host/node/transport/transport.ts";
import { createNodeServices } from "../../host/services/index.ts";
import type { DriveSimulator } from "../../host/simulator/index.ts";
import { createState } from "../../host/state/state.ts";

/** Runs a Drive action as IronClaw would: in 10 MiB, with every `tool-invoke` refused in plain text. */
export async function withoutServices(drive: DriveSimulator, action: string, params: object) {
  const endpoints = checkEndpoints(drive.endpoints);
  const network = createNodeTransport({ endpoints });
  const sandbox = createNodeSandbox({});
  const host = createRuntime({
    packages: await loadPackages(["google-drive"], undefined),
    state: createState({ credentials: { google: drive.token } }),
    sandbox: {
      close: sandbox.close,
      execute: (call, request, imports) =>
        sandbox.execute(
          call,
          request,
          Object.assign(imports, { toolInvoke: async () => ({ ok: false, json: "denied" }) }),
        ),
    },
    services: createNodeServices({ files: [], home: undefined }).services,
    limits: { memoryBytes: 10 * 2 ** 20 },
    approve: () => true,
    transport: network.transport,
    endpoints,
  });
  const result = await host.invoke(`google-drive.${action}`, params);
  for (const part of [host, sandbox, network]) await part.close();
  return result.ok ? result.output : result.error;
}
