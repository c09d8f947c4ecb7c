// Does a day's work on a real Google account, in one scratch folder, and reports what differs from what we expect.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { defaultHome } from "../../host/node/home/folder.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { DAY } from "./day.ts";
import { openScratch } from "./scratch.ts";

const { values } = parseArgs({ options: { simulator: { type: "boolean" }, account: { type: "string" } } });
const simulator = values.simulator ? await startDriveSimulator({ samples: false }) : undefined;
const home = simulator ? mkdtempSync(join(tmpdir(), "toolcell-live-")) : defaultHome();
const standIn = simulator && { endpoints: simulator.endpoints, credentials: { google: simulator.token } };

let isStopped = false;
process.once("SIGINT", () => {
  isStopped = true;
});

try {
  const scratch = await openScratch({ home, ...standIn }, values.account);
  let differences = 0;
  try {
    for (const [name, step] of Object.entries(DAY)) {
      if (isStopped) break;
      const difference = await step(scratch).catch((error) => error);
      if (difference) differences++;
      console.log(
        difference ? `DIFFERS  ${name}\n${difference.message.replace(/^/gm, "         ")}` : `same     ${name}`,
      );
    }
  } finally {
    await scratch.close();
  }
  console.log(`${differences} of ${Object.keys(DAY).length} steps differ. The scratch folder is in the trash.`);
  process.exitCode = differences > 0 || isStopped ? 1 : 0;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  await simulator?.close();
  if (simulator) rmSync(home, { recursive: true, force: true });
}
