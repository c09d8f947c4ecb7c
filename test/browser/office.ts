// Opens an exported plugin in the stand-in editor, beside the stand-in AI plugin, each on an origin of its own.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished } from "vitest";
import { temporaryFolder, toolcell } from "../support/cli.ts";
import { AS_CHROMIUM_109 } from "./chromium.ts";

export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

export async function exportPlugin(name: string) {
  const out = temporaryFolder();
  const { code, stderr } = await toolcell(["export", "onlyoffice", "--package", name, "--out", out]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const plugin = readdirSync(out).find((file) => file.endsWith(".plugin"))!;
  return { files: unzipSync(readFileSync(join(out, plugin))), helpers: join(out, "helpers") };
}

const EDITOR_SCRIPTS = ["documents.js", "text.js", "sheet.js", "slides.js", "editor.js"];
const standIn = (name: string) => readFileSync(new URL(`stand-in/${name}`, import.meta.url), "utf8");
const pageOf = (...scripts: string[]) => `<body>${scripts.map((src) => `<script src="${src}"></script>`).join("")}`;

/** As the AI plugin's `helpers.py` joins them. */
function joinHelpers(folder: string, type: string) {
  return readdirSync(join(folder, type))
    .map((file) => readFileSync(join(folder, type, file), "utf8").replace(/\s*"text"\s*:\s*"[^"]*",?\n/g, "\n"))
    .map((source) => `HELPERS.${type}.push(${source.replace(/;$/, "")});`)
    .join("\n");
}

async function serve(files) {
  const server = createServer(({ url }, response) => {
    const path = url!.split("?")[0];
    response.writeHead(files[path] === undefined ? 404 : 200, {
      "content-type": path.endsWith(".js") ? "text/javascript; charset=utf-8" : "text/html; charset=utf-8",
    });
    response.end(files[path]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function openOffice(browser, exported, options = {}) {
  const {
    type = "word",
    lang = "en-EN",
    doc = {},
    helpers = false,
    sealed = false,
    start = ["ai", "toolcell"],
  } = options;
  const files = {
    "/": pageOf(...EDITOR_SCRIPTS.map((name) => `/${name}`)),
    "/ai.html": pageOf("/v1/plugins.js", "/ai.js", "/helpers.js"),
    "/other.html": pageOf("/v1/plugins.js"),
    "/helpers.js": helpers ? joinHelpers(exported.helpers, type) : "",
    "/v1/plugins.js": standIn("plugins.js"),
    ...Object.fromEntries([...EDITOR_SCRIPTS, "ai.js"].map((name) => [`/${name}`, standIn(name)])),
    ...Object.fromEntries(Object.entries(exported.files).map(([name, bytes]) => [`/toolcell/${name}`, bytes])),
  };
  const origin = await serve(files);
  const { variations } = JSON.parse(Buffer.from(exported.files["config.json"]).toString());
  const urls = {
    ai: `${await serve(files)}/ai.html${sealed ? "?sealed" : ""}`,
    toolcell: `${await serve(files)}/toolcell/${variations[0].url}`,
    // Installed plugins share the editor's origin, which every plugin trusts.
    other: `${origin}/other.html`,
  };

  const context = await browser.newContext();
  const errors = [];
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await context.addInitScript(AS_CHROMIUM_109);
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`${origin}/?type=${type}&lang=${lang}`);
  const load = (given) =>
    page.evaluate((given) => void Object.assign(window, { doc: documentType.load(given) }), given);
  await load(doc);

  const ai = (work, argument?) => page.frame("ai").evaluate(work, argument);
  const allowed = new Set();
  const office = {
    page,
    ai,
    async start(name: string) {
      await page.evaluate((plugin) => startPlugin(...plugin), [name, urls[name]]);
      await eventually(() => page.frame(name)?.evaluate(() => Boolean(window.Asc?.plugin.info))).toBe(true);
    },
    stop: (name: string) => page.evaluate((plugin) => stopPlugin(plugin), name),
    tools: () => ai(() => listTools().map((tool) => tool.name)),
    load,
    doc: () => page.evaluate(() => documentType.show()),
    person: (...action) => page.evaluate((action) => person(...action), action),
    steps: () => page.evaluate(() => ({ closed: editor.undo.length, open: editor.groups.length })),
    dialog: page.locator("dialog"),
    async dialogText() {
      const body = office.dialog.frameLocator("iframe").locator("body");
      await eventually(() => body.textContent()).not.toBe("");
      return body.textContent();
    },
    async press(label: string) {
      await office.dialogText();
      await office.dialog.getByRole("button", { name: label, exact: true }).click();
    },
    /** The agent calls a tool, whose questions the model answers with `script`. */
    call: (name: string, args, script = []) =>
      ai(([name, args, script]) => Object.assign(model, { script }) && callTool(name, args), [name, args, script]),
    async allow(name: string, args, script = [], label = "Allow once") {
      return (await Promise.all([office.call(name, args, script), office.press(label)]))[0];
    },
    /** Calls a tool on a document of its own, and says what came of it. The tool is allowed from then on. */
    async tryOn(doc, name: string, args, script = []) {
      await load(doc);
      const before = await office.steps();
      const { error, told } = await (allowed.has(name)
        ? office.call(name, args, script)
        : office.allow(name, args, script, "Allow in this document"));
      allowed.add(name);
      const { closed, open } = await office.steps();
      return { ...(await office.doc()), error, result: told?.result, steps: closed - before.closed + open };
    },
    /** Allows a call, and has the person do something while the model is in the middle of its answer. */
    async meanwhile(name: string, args, [first, ...rest], act) {
      await ai(() => delete model.resume);
      const called = office.allow(name, args, [first, { wait: true }, ...rest]);
      await eventually(() => ai(() => Boolean(model.resume))).toBe(true);
      // Time for a first piece to reach the document, were it written as it comes.
      await page.waitForTimeout(200);
      await act();
      await ai(() => model.resume());
      return called;
    },
    /** Presses Stop in the chat, and waits until the call has ended. */
    async stopAgent() {
      await page.evaluate(() => editor.events.splice(0));
      await ai(() => Object.assign(AgentState, { isStopped: true }));
      await eventually(() => page.evaluate(() => editor.events.some(({ type }) => type === "result"))).toBe(true);
    },
  };
  for (const name of start) await office.start(name);
  if (!sealed && start.length > 1) await eventually(office.tools).not.toEqual([]);
  return office;
}
