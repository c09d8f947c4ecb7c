import { expect, test } from "vitest";
import { bundledFolder } from "../../host/node/packages/bundled.ts";
import { bareGuest } from "../sdk/bare-guest.ts";

const guest = await bareGuest(bundledFolder("google-drive"), "google-drive");
const ANSWER = Buffer.from(JSON.stringify({ ids: ["new"], id: "a", name: "a.txt", mimeType: "text/plain" }));

function lastBodyOf(action: string, params: object) {
  let last: Uint8Array | undefined;
  guest.host.httpRequest = (_method, _url, _headers, body) => {
    last = body;
    return { status: 200, headersJson: "{}", body: ANSWER };
  };
  expect(guest.run(action, JSON.stringify(params))).toContain('"file"');
  return Buffer.from(last ?? []).toString();
}

test.each(["", "\uFEFFa\r\n", 'é😀\0"\\', "--toolcell0x"])(
  "in a host that withholds nothing, the tool sends %j itself",
  (content) => {
    expect(lastBodyOf("replace_content", { file_id: "a", content })).toBe(content);
    expect(lastBodyOf("upload_file", { name: "a", content })).toContain(`text/plain\r\n\r\n${content}\r\n--toolcell`);
  },
);
