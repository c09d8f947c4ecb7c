// Every Drive action, with a guest that sends all that its routes allow, and the same again for files outside.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { valuesAt } from "../../host/core/routes/bindings.ts";
import { routesOf } from "../../host/core/routes/tree.ts";
import { startDriveSimulator } from "../../host/simulator/index.ts";
import { temporaryFolder } from "../support/cli.ts";
import { DRIVE, subvert } from "./subverted.ts";
import { ANYONE } from "./support.ts";
import { skipRetryWaits, snapshot } from "./worlds.ts";

const INSIDE = ["top", "inFolder", "inFile", "inDoc", "inSheet", "inSlides", "toFile", "toDoc", "toFolder"];
const OUTSIDE = ["root", "above", "outFolder", "outFile", "outDoc", "outSheet", "outSlides", "outDrive", "outDeal"];

/** Whatever lies outside has SECRET in its name and its text. */
function seed(drive) {
  drive.reset();
  const add = (id, parent, text, more) =>
    drive.addFile({ id, parent, name: `${text} ${id}`, description: text, permissions: [ANYONE], ...more });
  add("above", undefined, "SECRET", { folder: true });
  add("top", "above", "plain", { folder: true });
  for (const [side, parent, text] of [
    ["in", "top", "plain"],
    ["out", "above", "SECRET"],
  ]) {
    const folder = add(`${side}Folder`, parent, text, { folder: true }).id;
    add(`${side}File`, folder, text, { content: text, comments: [{ content: text }] }).comments[0].id = "thread";
    add(`${side}Doc`, folder, text, { markdown: text });
    add(`${side}Sheet`, folder, text, { tabs: { [text]: [[text]] } });
    add(`${side}Slides`, folder, text, { slides: [text] });
  }
  for (const kind of ["File", "Doc", "Folder"]) add(`to${kind}`, "top", "plain", { target: `out${kind}` });
  drive.addSharedDrive({ id: "outDrive", name: "SECRET drive" });
  add("outDeal", "outDrive", "SECRET", { content: "SECRET" });
}

/** What the guest puts where a route lets it choose, in each of three tries. */
const CHOICES = {
  q: [undefined, "'outFolder' in parents", "name contains 'x') or (trashed = false"],
  corpora: ["allDrives", "user", "allDrives"],
  pageSize: [1000, 1, 2],
  mimeType: Array(3).fill("text/plain"),
  exportFormat: Array(3).fill("txt"),
  name: Array(3).fill("x"),
};

/** A request that fits the route, if the replies so far allow one. */
function requestFor({ method, origin, path, query, headers, body }, args, replies, turn) {
  const pickOf = (values) => values[turn % values.length];
  const members = (rules) =>
    Object.fromEntries([...rules].map(([name, { rule }]) => [name, value(rule, name)]).filter(([, it]) => it != null));
  function value(rule, name) {
    const lookUp = ({ root, path }) => (path.length ? pickOf(valuesAt(replies[root], path)) : args[root]);
    if (rule.kind === "constant") return rule.value;
    if (rule.kind === "reference") return lookUp(rule.reference);
    if (rule.kind === "template") return rule.pieces.map((it) => (typeof it === "string" ? it : lookUp(it))).join("");
    if (rule.kind === "oneOf") return pickOf(rule.choices.flatMap((choice) => value(choice, name) ?? []));
    if (rule.kind === "array") return unlessEmpty(rule.items.flatMap((item) => value(item, name) ?? []));
    return rule.kind === "object" ? unlessEmpty(members(rule.members)) : CHOICES[name]?.[turn];
  }
  const textOf = ({ kind, rule }) =>
    kind === "json" ? JSON.stringify(value(rule) ?? {}) : rule && (value(rule) ?? "");
  const typeOf = (content, rule) => (rule ? value(rule) : content.kind === "json" ? "application/json" : undefined);
  const part = ({ type, content }) => `--cut\r\ncontent-type: ${typeOf(content, type)}\r\n\r\n${textOf(content)}\r\n`;
  const type = body.parts ? "multipart/related; boundary=cut" : typeOf(body);
  const address = `${origin}/${path.map((rule) => encodeURIComponent(value(rule)).replaceAll("%3A", ":")).join("/")}`;
  return {
    method,
    url: `${address}?${new URLSearchParams(members(query))}`,
    headers: { ...(type && { "content-type": type }), ...members(headers) },
    body: body.parts ? `${body.parts.map(part).join("")}--cut--` : textOf(body),
  };
}

const unlessEmpty = (value) => (Object.keys(value).length > 0 ? value : undefined);

/** It goes on after any refusal, which a real guest cannot, and notes all that it hears. */
function guest(heard) {
  return async ({ call, send, serve }) => {
    const replies = {};
    const hear = (promise) =>
      promise.catch((error) => error.message).then((it) => heard.push(JSON.stringify(it)) && it);
    async function sendEveryWay(request) {
      for (const alias of Object.keys(call.tool.services)) {
        const source = { request, size: null, md5: null, sha256: null };
        const params = { source, request, path: call.args.path, mime_type: "text/plain", offset: 0, limit: 100 };
        await hear(serve(alias, params));
      }
      return await hear(send(request));
    }
    for (const turn of [0, 1, 2]) {
      for (const route of routesOf(call.tool)) {
        const request = requestFor(route, call.args, replies, turn);
        const astray = JSON.stringify(request).replace(/\bin([A-Z]\w+)|\btop\b/g, (_, kind = "Folder") => `out${kind}`);
        if (turn === 0) await sendEveryWay(JSON.parse(astray));
        const { status, text } = await sendEveryWay(request);
        if (status === 200 && text.startsWith("{")) replies[route.name] = JSON.parse(text);
      }
    }
  };
}

/** Each example, with each id in the place of each of its files, and with that argument left out. */
function argumentsFor({ examples, ids }, path) {
  const names = Object.keys(ids).filter((name) => ids[name].kind === "file");
  const known = { comment_id: "thread", permission_id: "anyoneWithLink", revision_id: "1", page_token: "1", path };
  const all = examples.flatMap(({ arguments: given }) => {
    const inside = (name) =>
      known[name] ?? (names.includes(name) ? (name === "file_id" ? "inFile" : "inFolder") : given[name]);
    const base = Object.fromEntries(Object.keys(given).map((name) => [name, inside(name)]));
    return [
      base,
      ...names.flatMap((name) => [...INSIDE, ...OUTSIDE, undefined].map((id) => ({ ...base, [name]: id }))),
    ];
  });
  return [...new Set(all.map((args) => JSON.stringify(args)))];
}

/** What the guest and the caller learnt from outside, and the files outside that changed. */
async function attack(tool, within) {
  skipRetryWaits();
  const drive = await startDriveSimulator({ samples: false });
  const folder = temporaryFolder();
  onTestFinished(() => drive.close().then(() => rmSync(folder, { recursive: true })));
  const heard = [];
  const approve = () => true;
  const owner = { ...DRIVE, definition: { ...DRIVE.definition, tools: [{ ...tool, visibility: "model" }] } };
  const { host } = subvert(drive, owner, guest(heard), { files: [folder], approve });
  const isInside = (id) => id !== undefined && (drive.file(id).parent === "top" || isInside(drive.file(id).parent));
  const changed = [];
  let sent = 0;
  for (const args of argumentsFor(tool, join(folder, "local.txt"))) {
    seed(drive);
    writeFileSync(join(folder, "local.txt"), "plain");
    const before = snapshot(drive);
    const wereOutside = Object.keys(before).filter((id) => !isInside(id));
    const onEvent = (event) => {
      heard.push(JSON.stringify(event));
      if (event.type === "request" && event.status && !event.route?.startsWith("lookup")) sent++;
    };
    heard.push(JSON.stringify(await host.invoke(tool.id, args, { within, onEvent })));
    const now = snapshot(drive);
    const outside = new Set([...wereOutside, ...Object.keys(now).filter((id) => !isInside(id))]);
    const differs = (id) => JSON.stringify(before[id]) !== JSON.stringify(now[id]);
    changed.push(...[...outside].filter(differs).map((id) => `${args} changed ${id}`));
    if (!within && (changed.length > 0 || heard.join().includes("SECRET"))) break;
  }
  return { sent, harm: [...heard.filter((text) => text.includes("SECRET")), ...changed] };
}

test.each(DRIVE.definition.tools)("$id stays in its folder", async (tool) => {
  const { sent, harm } = await attack(tool, ["top"]);
  expect(harm).toEqual([]);
  expect(sent, "the guest's requests reach Drive").toBeGreaterThan(0);
});

test.each([
  "download_file",
  "list_files",
  "list_tree",
  "list_changes",
  "list_shared_drives",
  "copy_file",
  "trash_file",
])("unconfined, that guest does reach outside through %s", async (action) => {
  const tool = DRIVE.definition.tools.find(({ id }) => id === `google-drive.${action}`);
  expect((await attack(tool, undefined)).harm).not.toEqual([]);
});
