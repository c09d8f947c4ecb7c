import photon from "@silvia-odwyer/photon-node";
import { imageMeta } from "image-meta";
import { expect, test } from "vitest";
import { splitImages } from "../../host/frontends/functions/images.ts";
import { functionTools } from "../../host/frontends/functions/index.ts";
import { imagePicture } from "../../host/services/documents/formats/image.ts";
import { useDrive } from "../drive/support.ts";
import { callDrive, endpointFlags, REVISIONS, stdioClient } from "../mcp/support.ts";
import { noise, scratchFolder } from "./harness.ts";
import { image, pdf } from "./pdf.ts";

const { drive, host } = await useDrive();

const canvas = (rgba, width, height) => new photon.PhotonImage(Uint8Array.from(rgba), width, height);
const png = (...parts) => Buffer.from(canvas(...parts).get_bytes());
const bytesOf = (url) => Buffer.from(url.split(",")[1], "base64");
const DOT = png([255, 0, 0, 255], 1, 1);
const add = (content, mimeType) => drive.addFile({ name: "file", content, mimeType }).id;

/** The colour at a place, each channel as 0 or 1. */
function colourAt(bytes, x, y) {
  const decoded = photon.PhotonImage.new_from_byteslice(bytes);
  const at = 4 * (y * decoded.get_width() + x);
  return [...decoded.get_raw_pixels().subarray(at, at + 3)].map((value) => value >> 7);
}

test.each(REVISIONS)("in MCP %s an image file comes as image content, and never as text", async (revision) => {
  const client = await stdioClient(
    endpointFlags(drive),
    { TOOLCELL_HOME: scratchFolder(), TOOLCELL_GOOGLE_TOKEN: drive.token },
    { revision },
  );
  const { tools } = await client.listTools();
  const result = await callDrive(client, "download_file", { file_id: add(DOT, "image/png") });
  const [text, ...images] = result.content;
  expect(images).toEqual([{ type: "image", mimeType: "image/png", data: DOT.toString("base64") }]);
  expect(JSON.parse(text.text)).toEqual(result.structuredContent);
  expect(result.structuredContent.content).toBe("[image]\n");
  expect(text.text).not.toContain("base64");
  expect(JSON.stringify(tools)).not.toContain('"format":"image"');
});

test("a scan comes three pages at a time, apart from the output", async () => {
  const file_id = add(pdf(image(0, 400, 600, 400), { pages: 4 }), "application/pdf");
  const read = (offset) => functionTools(host).call("google-drive_download_file", { file_id, offset });
  const first = await read(0);
  const rest = await read(first.output.next_offset);
  expect([first.images.length, rest.images.length]).toEqual([3, 1]);
  expect(first.output).not.toHaveProperty("images");
  expect(rest.output.content).toBe("## Page 4\n[image]\n");
  const page = Buffer.from(rest.images[0].data, "base64");
  expect(imageMeta(page)).toMatchObject({ type: "jpg", width: 1176, height: 1568 });
  expect([colourAt(page, 100, 100), colourAt(page, 100, 1400)]).toEqual([
    [1, 0, 0],
    [1, 1, 1],
  ]);
});

test("any tool's member is a picture if it is declared as one, and only then", () => {
  const url = "data:image/gif;base64,AAAA";
  const schema = { properties: { chart: { format: "image" }, more: { items: { format: "image" } }, plain: {} } };
  expect(splitImages({ chart: url, more: ["data:image/svg+xml;base64,AAAA"], plain: url }, schema)).toEqual({
    output: { plain: url },
    images: [{ mimeType: "image/gif", data: "AAAA" }],
  });
});

test("a large picture is made small, and what is transparent becomes white", () => {
  const busy = bytesOf(imagePicture(png(noise(4 * 1600 * 500), 1600, 500)));
  expect(busy.length).toBeLessThanOrEqual(230_000);
  const clear = bytesOf(imagePicture(png(new Uint8Array(4 * 3136 * 8), 3136, 8)));
  expect(imageMeta(clear)).toMatchObject({ width: 1568, height: 4 });
  expect(colourAt(clear, 0, 0)).toEqual([1, 1, 1]);
});

test("a photo is turned as its camera noted", () => {
  const leftIsRed = Array.from({ length: 32 * 16 }, (_, index) =>
    index % 32 < 16 ? [255, 0, 0, 255] : [0, 0, 255, 255],
  );
  const jpeg = Buffer.from(canvas(leftIsRed.flat(), 32, 16).get_bytes_jpeg(90));
  const turnedRight = Buffer.from("ffe100224578696600004d4d002a00000008000101120003000000010006000000000000", "hex");
  const upright = bytesOf(imagePicture(Buffer.concat([jpeg.subarray(0, 2), turnedRight, jpeg.subarray(2)])));
  expect(imageMeta(upright)).toMatchObject({ width: 16, height: 32 });
  expect([colourAt(upright, 8, 4), colourAt(upright, 8, 28)]).toEqual([
    [1, 0, 0],
    [0, 0, 1],
  ]);
});

test("a picture that is damaged, or claims too many pixels, is refused", async () => {
  const huge = Buffer.from(DOT).fill(0x10, 18, 19).fill(0x70, 21, 23);
  const codeOf = async (bytes) =>
    (await host.invoke("google-drive.download_file", { file_id: add(bytes, "image/png") })).error.code;
  expect(await codeOf(DOT.subarray(0, 45))).toBe("document_unreadable");
  expect(await codeOf(huge)).toBe("document_too_large");
});
