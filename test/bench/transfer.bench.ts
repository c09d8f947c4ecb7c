// A large file down and up again, against bare undici. TRANSFER_MIB sets its size.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { finished, pipeline } from "node:stream/promises";
import { type Row, takeTurns } from "./row.ts";

const MIB = Number(process.env.TRANSFER_MIB ?? 1024);
const blocks = Array(MIB).fill(randomBytes(2 ** 20));
const size = MIB * 2 ** 20;
const digest = (algorithm: string) =>
  blocks.reduce((hash, block) => hash.update(block), createHash(algorithm)).digest("hex");
const checksums = { down: digest("sha256"), up: digest("md5") };
const FILE = { id: "big", name: "big", mimeType: "application/zip", md5Checksum: checksums.up };

/** The least of Drive that a transfer needs. The simulator would hold the file in memory. */
async function answer(request, response) {
  let received = 0;
  await finished(request.on("data", (chunk) => (received += chunk.length)));
  if (request.url.includes("alt=media")) return pipeline(blocks, response.setHeader("content-length", size));
  if (request.url.includes("generateIds")) return response.end(JSON.stringify({ ids: [FILE.id] }));
  if (request.method === "POST") return response.setHeader("location", "/session").end();
  response.end(JSON.stringify({ ...FILE, size: String(received || size), sha256Checksum: checksums.down }));
}

export default async function measure(): Promise<Row[]> {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const folder = mkdtempSync(join(tmpdir(), "toolcell-bench-"));
  const path = join(folder, "big");
  const rows: Row[] = [];
  try {
    for (const direction of ["down", "up"]) {
      const peaks = { toolcell: 0, undici: 0 };
      const rateOf = (client: string) => async () => {
        if (direction === "down") rmSync(path, { force: true });
        const args = [client, direction, `http://127.0.0.1:${server.address().port}`, path];
        const child = fork(join(import.meta.dirname, "transfer-client.mjs"), args, { execArgv: [] });
        const [result] = await Promise.race([once(child, "message"), once(child, "close")]);
        assert.equal(result?.checksum, checksums[direction]);
        peaks[client] = Math.max(peaks[client], result.peakBytes / 1e6);
        return size / 1e6 / result.seconds;
      };
      const [ours, theirs] = await takeTurns(3, [rateOf("toolcell"), rateOf("undici")]);
      const work = `${MIB} MiB ${direction}`;
      rows.push(
        { work, unit: "MB/s", ours, against: "bare undici", theirs },
        {
          work: `${work}, peak memory`,
          unit: "MB",
          ours: peaks.toolcell,
          against: "bare undici",
          theirs: peaks.undici,
        },
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
    server.close();
  }
  return rows;
}
