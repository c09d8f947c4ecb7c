// A whole `toolcell call` process, with its state folder and audit log, against Node doing nothing.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, cleanEnvironment, temporaryFolder } from "../support/cli.ts";
import { FILE_ID, startCannedDrive } from "./canned-drive.ts";
import { type Row, takeTurns } from "./row.ts";

const WASM = "dist/packages/google-drive/wasm";
/** `google_drive_tool.wasm` at IronClaw's commit 01ded0e. */
const IRONCLAW_BYTES = 316_732;

export default async function measure(): Promise<Row[]> {
  const server = await startCannedDrive();
  // Extra certificates would slow every Node down alike, and so flatter the ratio.
  const { NODE_EXTRA_CA_CERTS, ...env } = cleanEnvironment({ TOOLCELL_GOOGLE_TOKEN: "benchmark-token" });
  const home = temporaryFolder();
  writeFileSync(join(home, "policy.toml"), '[tools."google-drive.delete_file"]\ndisabled = true\n');
  const time =
    (args: string[], changes = {}) =>
    async () => {
      const start = performance.now();
      execFileSync(process.execPath, args, { env: { ...env, ...changes } });
      return performance.now() - start;
    };
  const endpoint = ["--endpoint", `https://www.googleapis.com=${server.url}`];
  const call = ["call", "google-drive.trash_file", `{"file_id":"${FILE_ID}"}`, "--yes", ...endpoint];
  const [theirs, ours, withPolicy] = await takeTurns(21, [
    time(["-e", ""]),
    time([CLI, ...call]),
    time([CLI, ...call], { TOOLCELL_HOME: home }),
  ]);
  const idleNode = { unit: "ms", against: '`node -e ""`', theirs };
  server.close();
  const size = statSync(`${WASM}/${readdirSync(WASM)[0]}`).size;
  return [
    { work: "`toolcell call`, whole process", ours, ...idleNode },
    { work: "The same, with a policy file", ours: withPolicy, ...idleNode },
    {
      work: "The Drive component, all actions",
      unit: "KB",
      ours: size / 1000,
      against: "IronClaw's twelve",
      theirs: IRONCLAW_BYTES / 1000,
    },
  ];
}
