import { expect, onTestFinished, test } from "vitest";
import { bundledNames, loadBundled } from "../../host/node/packages/bundled.ts";
import { transpile } from "./jco.ts";
import { type Conduct, hex, neverSucceeded, type Recording, startRecorder } from "./recordings.ts";

function replay(instantiate: Awaited<ReturnType<typeof transpile>>, { request, replies }: Recording): Conduct {
  const sent: string[][] = [];
  const { val } = instantiate({
    httpRequest(method: string, url: string, headers: string, body?: Uint8Array) {
      const { tag, val } = replies[sent.push([method, url, headers, hex(body)]) - 1]!;
      return { tag, val: tag === "ok" ? { ...val, body: Buffer.from(val.body, "hex") } : val };
    },
    toolInvoke: (alias: string, params: string) => replies[sent.push([alias, params]) - 1],
  }).execute(request);
  return { sent, response: val as Conduct["response"] };
}

test.each(bundledNames())("every action of %s does the same under jco alone", async (name) => {
  const source = loadBundled(name);
  const recorder = await startRecorder(source);
  onTestFinished(recorder.close);
  const recordings = await recorder.recordExamples();
  expect(neverSucceeded(source, recordings)).toEqual([]);
  const instantiate = await transpile(await source.component());
  expect(recordings.map((recording) => replay(instantiate, recording))).toEqual(
    recordings.map(({ conduct }) => conduct),
  );
});
