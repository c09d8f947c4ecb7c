#!/usr/bin/env node
// The executable, built as CommonJS because Node's ES module loader takes time to start.
// Scripts run `toolcell call` again and again, so it has a bundle of its own. `cli.js` is `main.ts`, with every command.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runCached } from "./code-cache.ts";

if (process.argv[2] === "call") runCached(join(__dirname, "call", "call.cjs"));
else void import(pathToFileURL(join(__dirname, "cli.js")).href);
