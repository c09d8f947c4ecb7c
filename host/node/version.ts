import { readFileSync } from "node:fs";
import { shippedPath } from "./paths.ts";

export function toolcellVersion(): string {
  return JSON.parse(readFileSync(shippedPath("package.json"), "utf8")).version;
}
