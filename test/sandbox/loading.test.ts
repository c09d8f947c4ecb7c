import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "@bytecodealliance/jco-transpile/wasm-tools";
import { expect, onTestFinished, test } from "vitest";
import { createPortableSandbox } from "../../host/core/sandbox/portable.ts";
import { checkComponent, createNodeSandbox } from "../../host/node/sandbox/index.ts";
import { instrument } from "../../host/node/sandbox/prepare/instrument.ts";
import { prepareModule } from "../../host/node/sandbox/preparer.ts";
import { componentOf, guest, guestText, RELAY, request, succeed, TOOL_WIT } from "../support/components.ts";
import { codeOf, packageOf, reply, run } from "./harness.ts";
import { OK, sandbox } from "./kinds.ts";

const importing = (name: string) => {
  const [packageName, interfaceName] = name.split("/");
  return guest("(call $extra)", {
    imports: `(import "${name}" "run" (func $extra))`,
    wit: `${TOOL_WIT.replace("import host;", `import host; import ${name};`)}
      package ${packageName} { interface ${interfaceName} { run: func(); } }`,
  });
};

test.each([
  ["a core module", () => parse(guestText("")), "not a WebAssembly component"],
  ["a component that is cut short", async () => (await guest("")).subarray(0, 200), "cannot be loaded"],
  ["a component of another world", () => parse("(component)"), "does not export near:agent/tool@0.4.1"],
  ["an unknown import", () => importing("other:host/shell"), "imports other:host/shell"],
  ["another part of WASI", () => importing("wasi:keyvalue/store"), "imports wasi:keyvalue/store"],
  ["an oversized component", async () => Buffer.concat([await guest("")], 32 * 2 ** 20 + 1), "larger than 32 MiB"],
  [
    "a function that would exhaust the compiler",
    () =>
      guest("", {
        fields: `(func (param i32) (local ${"i32 ".repeat(6000)}) ${"(block (br_if 0 (local.get 0)))".repeat(6000)})`,
      }),
    "too much time or memory",
  ],
])("%s is refused at load", async (_, build, reason) => {
  await expect(checkComponent(packageOf(await build()))).rejects.toMatchObject({
    name: "SetupError",
    message: expect.stringContaining(reason),
  });
});

test.each([
  ["a huge table", "(table 100001 funcref)", "at most 4 tables of 100000 entries"],
  ["many tables", "(table 1 funcref)".repeat(5), "at most 4 tables"],
  ["shared memory", "(memory 1 1 shared)", "shared or 64-bit memory"],
  ["an atomic instruction", "(memory 1) (func (drop (i32.atomic.load (i32.const 0))))", "beyond WebAssembly 2.0"],
  ["a way to catch the host's stop", "(func try catch_all end)", "beyond WebAssembly 2.0"],
  ["a reference to the fuel counter", "(func (global.set 0 (i32.const 1)))", /global/i],
  ["an export that poses as the host's", '(func (export "toolcell:reset"))', /duplicate export/i],
])("a module with %s cannot be instrumented", async (_, fields, reason) => {
  const module = await parse(`(module ${fields})`);
  expect(() => instrument(module, true)).toThrow(reason);
});

test("a call to a component that cannot load fails with the reason, and others go on", async () => {
  const [broken, sound] = [packageOf(await parse("(component)")), packageOf(await guest(""))];
  expect(await Promise.all([codeOf(run(sandbox, broken)), run(sandbox, sound)])).toEqual(["invalid_component", OK]);
});

test("a component with UTF-16 strings is not read as UTF-8", async () => {
  const echo = guestText(succeed("(local.get $params) (local.get $paramsLength)"));
  const source = packageOf(await componentOf(echo, TOOL_WIT, { stringEncoding: "utf16" }));
  const twoUnits = packageOf(
    await componentOf(echo.replace("(local.get $paramsLength)", "(i32.const 2)"), TOOL_WIT, {
      stringEncoding: "utf16",
    }),
  );
  expect(await run(sandbox, source, { params: '"é€"' })).toEqual({ ok: true, output: '"é€"' });
  expect(await run(sandbox, twoUnits, { params: "€€€" })).toEqual({ ok: true, output: "€€" });
});

test("a prepared component is taken from the cache, unless the entry is damaged", async () => {
  const cacheDir = mkdtempSync(join(tmpdir(), "toolcell-cache-"));
  onTestFinished(() => rmSync(cacheDir, { recursive: true }));
  const source = packageOf(await guest(""));
  const unreadable = { ...source, component: () => Promise.reject(new Error("read again")) };
  await checkComponent(source, { cacheDir });
  expect(await run(createNodeSandbox({ cacheDir }), unreadable)).toEqual(OK);

  for (const name of readdirSync(cacheDir)) writeFileSync(join(cacheDir, name), "damaged");
  expect(await run(createNodeSandbox({ cacheDir }), source)).toEqual(OK);
});

test("the portable sandbox runs a prepared module, and no other", async () => {
  const execute = `${request("GET", "https://api.example.com/")} ${RELAY}`;
  const source = packageOf(await guest(execute));
  const portable = createPortableSandbox(async ({ component }) => prepareModule(await component()));
  expect(await run(portable, source, { httpRequest: async () => reply("[]") })).toEqual({ ok: true, output: "[]" });
  const unprepared = createPortableSandbox(() => parse(guestText(execute)));
  await expect(run(unprepared, source)).rejects.toThrow("not prepared");
});
