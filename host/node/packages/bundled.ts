// Bundled packages were parsed, and their schemas compiled, when Toolcell was built. Loading one costs one small read.
import { readdirSync, readFileSync } from "node:fs";
import type { Package } from "../../core/model/definition.ts";
import { requireShipped, shippedPath } from "../paths.ts";
import type { PackageIndex } from "./parse.ts";

export function bundledNames(): string[] {
  return readdirSync(shippedPath("dist", "bundled"));
}

export function bundledFolder(name: string): string {
  return shippedPath("dist", "packages", name);
}

export function loadBundled(name: string): Package {
  const index = readFileSync(shippedPath("dist", "bundled", name, "index.json"), "utf8");
  const { definition, componentPath }: PackageIndex = JSON.parse(index);
  return {
    definition,
    trust: "bundled",
    component: async () => readFileSync(`${bundledFolder(name)}/${componentPath}`),
    validators: async (toolId) => requireShipped("dist", "bundled", name, `${toolId}.cjs`),
  };
}

/** For `packages`: just the bundled package that a capability id begins with, if there is one. */
export function bundledOwner(capability: string): string[] | undefined {
  const owner = bundledNames().find((name) => capability.startsWith(`${name}.`));
  return owner === undefined ? undefined : [owner];
}

/** Every bundled package, without reading again those that are among `loaded`. */
export function bundledAmong(loaded: readonly Package[] = []): Package[] {
  const find = (name: string): Package | undefined =>
    loaded.find(({ definition, trust }) => trust === "bundled" && definition.id === name);
  return bundledNames().map((name) => find(name) ?? loadBundled(name));
}
