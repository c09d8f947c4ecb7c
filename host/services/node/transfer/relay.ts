import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonObject } from "../../../common/json.ts";
import { checkUrl } from "../../../egress/request.ts";
import { refuse, requiredRequest } from "../../params.ts";
import type { ServiceContext } from "../../service.ts";
import { readSource } from "../download.ts";
import { downloadTo, onDisk, withScratch } from "./disk.ts";
import { LocalFile } from "./local-file.ts";
import { sendResumably } from "./resumable.ts";

/** The `relay` service: uploads a download. It waits on disk between the two, so only verified bytes are sent. */
export function relay(params: JsonObject, context: ServiceContext): Promise<JsonObject> {
  return onDisk(async () => {
    const source = readSource(params);
    const opening = requiredRequest(params, "opening");
    // Relayed bytes are not scrubbed, so they go back only to where they came from.
    const origin = checkUrl(source.request.url).origin;
    if (checkUrl(opening.url).origin !== origin) refuse("opening", "a request to the origin of the source");
    const folder = await mkdtemp(join(tmpdir(), "toolcell-"));
    const path = join(folder, "relayed");
    return withScratch(folder, context, async () => {
      await downloadTo(path, { mode: 0o600, flush: false }, source, context);
      return LocalFile.use(path, (file) => sendResumably(file, opening, context));
    });
  });
}
