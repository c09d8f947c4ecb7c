import { homedir } from "node:os";
import { resolve } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { defaultHome } from "../../host/node/home/folder.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

// Users' accounts are there, so these must never change.
it.each([
  ["linux", {}, ".local/share/toolcell"],
  ["linux", { XDG_DATA_HOME: "/data" }, "/data/toolcell"],
  ["darwin", { XDG_DATA_HOME: "/data" }, "Library/Application Support/toolcell"],
  ["win32", {}, "AppData/Local/toolcell/Data"],
  ["win32", { LOCALAPPDATA: "/local" }, "/local/toolcell/Data"],
])("on %s with %j, the state folder is %s", (platform, env, folder) => {
  vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  for (const name of ["XDG_DATA_HOME", "LOCALAPPDATA"]) vi.stubEnv(name, env[name]);
  expect(defaultHome({})).toBe(resolve(homedir(), folder));
});
