import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { type GenerateOptions, generateProject } from "../../host/authoring/generate/generate.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { temporaryFolder } from "../support/cli.ts";

export function specFile(spec: object | string) {
  const file = join(temporaryFolder(), "spec");
  writeFileSync(file, typeof spec === "string" ? spec : JSON.stringify(spec));
  return file;
}

export function openApi(paths: object, rest: object = {}) {
  const servers = [{ url: "https://api.example.com/v1/" }];
  return { openapi: "3.1.0", info: { title: "Shop" }, servers, paths, ...rest };
}

/** The project `shop`. */
export function generated(spec: object | string, options: Partial<GenerateOptions> = {}) {
  const folder = join(temporaryFolder(), "shop");
  const report = generateProject(folder, { from: specFile(spec), ...options });
  return { ...report, folder, source: (path: string) => readFileSync(join(folder, path), "utf8") };
}

/** The same, built and running in a host. */
export async function running(spec: object | string) {
  const project = generated(spec);
  await buildPackage(project.folder, join(project.folder, "dist"));
  const harness = await createHarness({ package: join(project.folder, "dist") });
  afterAll(() => harness.close());
  return {
    ...project,
    built: (path: string) => JSON.parse(project.source(join("dist", path))),
    async call(action: string, params: object, reply: object = { json: {} }) {
      const { result, requests } = await harness.call(`shop.${action}`, params as never, [reply]);
      return { result, request: requests[0] };
    },
  };
}
