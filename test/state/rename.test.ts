import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../support/cli.ts";

/** The errors that the next renames meet, as when a scanner on Windows holds the file. */
let errors: string[] = [];
const { renameSync } = fs;
const platform = process.platform;

fs.renameSync = (from, to) => {
  const code = errors.shift();
  if (code) throw Object.assign(new Error(code), { code });
  renameSync(from, to);
};
fs.promises.rename = async (from, to) => fs.renameSync(from, to);
fs.rename = ((from, to, done) => void fs.promises.rename(from, to).then(() => done(null), done)) as typeof fs.rename;
syncBuiltinESMExports();

const { writePrivateFile } = await import("../../host/node/home/private-file.ts");
const { createHost } = await import("../../host/index.ts");
const { startDriveSimulator } = await import("../../host/simulator/index.ts");

const runOn = (value: string) => Object.defineProperty(process, "platform", { value });
afterEach(() => void runOn(platform));

test("a record is renamed into place once a scanner on Windows lets go, and elsewhere the error is final", () => {
  const path = join(temporaryFolder(), "record");
  runOn("win32");
  errors = ["EPERM", "EBUSY"];
  writePrivateFile(path, "first");
  runOn("linux");
  errors = ["EPERM"];
  expect(() => writePrivateFile(path, "second")).toThrow("EPERM");
  expect(fs.readFileSync(path, "utf8")).toBe("first");
});

test("so is a saved file", async () => {
  const [drive, folder] = [await startDriveSimulator(), temporaryFolder()];
  const host = await createHost({
    endpoints: drive.endpoints,
    credentials: { google: drive.token },
    files: [folder],
    approve: () => true,
  });
  onTestFinished(() => Promise.all([host.close(), drive.close()]).then(() => {}));
  const save = (file_id: string) => host.invoke("google-drive.save_file", { file_id, path: "saved", overwrite: true });
  await save("contract");
  runOn("win32");
  errors = ["EPERM", "EBUSY"];
  expect(await save("notes")).toEqual({ ok: true, output: expect.anything() });
  expect([errors, fs.readFileSync(join(folder, "saved"), "utf8")]).toEqual([[], expect.stringContaining("# Notes")]);
});
