// Drive's guest, in the metered sandbox but without the stages around it, against Node's own JSON.
import { readFileSync } from "node:fs";
import { createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { packageOf, run } from "../sandbox/harness.ts";
import { cannedReply } from "./canned-drive.ts";
import { callsPerSecond, type Row, takeTurns } from "./row.ts";

const COMPONENT = "dist/packages/google-drive/wasm/google-drive.wasm";

export default async function measure(): Promise<Row[]> {
  const component = readFileSync(COMPONENT);
  const source = { ...packageOf(component), trust: "bundled" } as const;
  const sandbox = createNodeSandbox();
  const list = async (body: Buffer) => {
    const response = await run(sandbox, source, {
      params: '{"page_size":1000}',
      context: '{"capability_id":"google-drive.list_files"}',
      httpRequest: async () => ({ ok: true, status: 200, headersJson: "{}", body }),
    });
    if (!response.ok) throw new Error(response.error.message);
  };
  const compact = cannedReply("GET", "?pageSize=1000");
  const files = JSON.parse(compact.toString()).files.map((file: object, index: number) =>
    Object.fromEntries(Object.entries({ ...file, name: `四半期の報告書 ${index}.pdf` }).reverse()),
  );
  const replies = [
    ["`list_files` of 25, sandbox alone", cannedReply("GET", "?pageSize=25")],
    ["`list_files` of 1,000, sandbox alone", compact],
    ["The same indented, in another order, with Japanese names", Buffer.from(JSON.stringify({ files }, null, 2))],
  ] as const;
  const rows: Row[] = [];
  for (const [work, body] of replies) {
    const contenders = [() => list(body), async () => JSON.stringify(JSON.parse(body.toString()))];
    const [ours, theirs] = await takeTurns(
      5,
      contenders.map((once) => () => callsPerSecond(once, 1, 500)),
    );
    rows.push({ work, unit: "calls/s", ours, against: "JSON.parse and stringify", theirs, target: 1 });
  }
  await sandbox.close();
  return rows;
}
