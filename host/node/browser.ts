// Opens an address in the person's browser.
import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
/** An opener that is still running after this long has become the browser. */
const FAILS_WITHIN_MS = 2000;

/** Whether a browser that opens would be in front of a person. `TOOLCELL_BROWSER` settles it either way. */
export function hasDesktop(env: NodeJS.ProcessEnv = process.env, platform: string = process.platform): boolean {
  if (env.TOOLCELL_BROWSER) return env.TOOLCELL_BROWSER !== "none";
  if (env.CI || env.SSH_CONNECTION) return false;
  return platform in OPENERS || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Runs `TOOLCELL_BROWSER` or the system's opener, without a shell. False if that failed. */
export function openBrowser(address: string): Promise<boolean> {
  const chosen = process.env.TOOLCELL_BROWSER;
  if (chosen === "none") return Promise.resolve(false);
  const [program, ...args] = chosen ? [chosen] : (OPENERS[process.platform] ?? ["xdg-open"]);
  // The browser outlives this process, and has no use for its tokens and keys.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TOOLCELL_")));
  return new Promise((resolve) => {
    setTimeout(resolve, FAILS_WITHIN_MS, true).unref();
    spawn(program, [...args, address], { stdio: "ignore", detached: true, env })
      .on("error", () => resolve(false))
      .on("exit", (code) => resolve(code === 0))
      .unref();
  });
}
