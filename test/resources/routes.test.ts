// What the host can tell beforehand from each kind of rule, for a stranger's tool that uses a Google account.
import { expect, test } from "vitest";
import { planOf } from "../../host/core/resources/plan.ts";
import { loadBundled } from "../../host/node/packages/bundled.ts";
import { puppet, toolOf } from "../support/puppet.ts";

const GOOGLE = "https://www.googleapis.com";
const FILES = `${GOOGLE}/drive/v3/files`;
const drive = loadBundled("google-drive");
const definition = Object.values(drive.definition.resources).find(({ operations }) => operations);
const plan = (route, args) => planOf(definition, toolOf({ routes: { route } }), "installed", args);

test.each([
  [
    "each element",
    { url: `${FILES}/{files.id}`, forEach: "{files}" },
    { files: [{ id: "A" }, { id: "B" }] },
    ["A", "B"],
  ],
  ["a member of an argument", { url: `${FILES}/A`, query: { addParents: "{to.id}" } }, { to: { id: "B" } }, ["A", "B"]],
  ["an encoded list", { url: `${FILES}/A`, query: { addParents: "{to|commas}" } }, { to: ["B", "C"] }, ["A", "B", "C"]],
  ["a long path", { url: `${GOOGLE}/{+path}` }, { path: "drive/v3/files/A" }, ["A"]],
])("it knows the files named by %s", (_, route, args, ids) => {
  expect(plan({ method: "PATCH", ...route }, args)).toMatchObject({ ids, isOpen: false, isTied: true });
});

test.each([
  ["any element", { url: `${FILES}/{files.id}` }],
  ["any element's path", { url: `${GOOGLE}/{+files.id}` }],
  ["a number of its own", { url: `${FILES}/A{#n}` }],
  ["an argument's own query names", { url: `${FILES}/A`, query: { "...": "{query}" } }],
  ["a list of its own", { url: `${FILES}/A`, query: { addParents: { $listOf: ["*"] } } }],
  ["a list by element", { method: "POST", url: FILES, json: { parents: { $forEach: "{files}", items: ["*"] } } }],
  ["joined text", { url: `${FILES}/A`, query: { addParents: { $join: ["B"] } } }],
  ["WebDAV", { method: "MOVE", url: `${FILES}/A` }],
])("a write that uses %s could reach anything", (_, route) => {
  const args = { files: [{ id: "A" }, { id: "B" }], query: { addParents: "B" } };
  expect(plan({ method: "PATCH", ...route }, args).isOpen).toBe(true);
});

test.each([
  [`${FILES}/{id}/permissions`, false],
  [`${GOOGLE}/{+path}`, false],
  [`${GOOGLE}/calendar/v3/freeBusy`, true],
])("a POST to %s that is said to read is taken for a read: %s", (url, readOnly) => {
  const credentials = [{ ...toolOf().credentials[0], vendor: "google", audience: GOOGLE }];
  const tool = { credentials, routes: { route: { method: "POST", url, reads: true } } };
  const { host } = puppet(() => {}, { tool, trust: "installed", bundled: [drive] });
  expect(host.tools()[0].readOnly).toBe(readOnly);
});
