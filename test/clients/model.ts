// A scripted model on loopback, in the three APIs that the agents speak. It records what it is given.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A call for the model to make. `tool` is how the name ends, since each client puts its own prefix in front. */
export type Step = { tool: string; args: object };

const DONE = "Done.";

/** For each API: the tools and the tools' results in a request, and the events of a reply. */
const APIS = {
  ":streamGenerateContent": {
    tools: (body) =>
      (body.tools ?? [])
        .flatMap((tool) => tool.functionDeclarations ?? [])
        .map(({ parametersJsonSchema, ...tool }) => ({ ...tool, parameters: parametersJsonSchema })),
    results: (body) =>
      body.contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) =>
          functionResponse ? Object.values(functionResponse.response).join("\n") : [],
        ),
    reply(call) {
      const part = call ? { functionCall: { name: call.name, args: call.args } } : { text: DONE };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  },
  "/chat/completions": {
    tools: (body) => (body.tools ?? []).map((tool) => tool.function),
    results: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    reply(call) {
      const called = call && { name: call.name, arguments: JSON.stringify(call.args) };
      const delta = call ? { tool_calls: [{ index: 0, id: call.id, function: called }] } : { content: DONE };
      return [{ choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] }];
    },
  },
  "/responses": {
    tools: (body) =>
      (body.tools ?? []).flatMap((tool) => tool.tools?.map((each) => ({ ...each, namespace: tool.name })) ?? tool),
    results: (body) =>
      body.input
        .filter(({ type }) => type === "function_call_output")
        .map(({ output }) => (Array.isArray(output) ? output.map(({ text }) => text).join("\n") : output)),
    reply(call) {
      const { id, name, namespace, args } = call ?? {};
      const item = call
        ? { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(args) }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] };
      return [
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id: "response" } },
      ];
    },
  },
};

/** Makes the calls one after another, and then ends its turn. Stops when the test ends. */
export async function startModel(steps: Step[]) {
  const seen = { tools: [], results: [] as string[], requests: [], strays: [] as string[] };
  const server = createServer(async (request, response) => {
    const api = Object.entries(APIS).find(([path]) => request.url.split("?")[0].endsWith(path))?.[1];
    if (!api) {
      seen.strays.push(request.url);
      return void response.writeHead(404).end();
    }
    const body = await json(request);
    seen.requests.push(body);
    const [tools, results] = [api.tools(body), api.results(body)];
    // A request without tools is an aside, such as for the chat's title.
    if (tools.length > 0) Object.assign(seen, { tools, results });
    const step = steps[results.length];
    const tool = step && tools.find(({ name }) => name?.endsWith(step.tool));
    const events = api.reply(tool && { ...tool, id: `call_${results.length}`, args: step.args });
    response.setHeader("content-type", "text/event-stream");
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  // It is also the agents' proxy, which refuses and records whatever tries to leave this machine.
  server.on("connect", (request, socket) => {
    seen.strays.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}
