// Real agent CLIs, each at a pinned version, in a home folder of its own, with all that would go online switched off.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { stringify as toToml } from "smol-toml";
import { expect, onTestFinished } from "vitest";
import { temporaryFolder } from "../support/cli.ts";
import { installPeer } from "../support/peers.ts";
import { type Step, startModel } from "./model.ts";

const PROMPT = "Work on my Drive.";

const CODEX_ONLINE_FEATURES = [
  "api_key_model_discovery",
  "apps",
  "daemon_auto_start",
  "daemon_updates",
  "in_app_updates",
  "model_catalog_lookup",
  "plugins",
  "remote_plugin",
  "tool_suggest",
  "workspace_dependencies",
];

/** By their names in `export mcp`. Each gets the exported text, which it keeps as it is, and the model's URL. */
export const AGENTS = {
  gemini: (config: string, model: string) => ({
    program: [process.execPath, join(installPeer("@google/gemini-cli", "0.72.0"), "bundle/gemini.js")],
    oneTurn: ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--prompt", PROMPT],
    env: { GEMINI_API_KEY: "none", GOOGLE_GEMINI_BASE_URL: model, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      "project/.gemini/settings.json": config,
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    },
  }),
  codex: (config: string, model: string) => ({
    program: [
      process.execPath,
      join(installPeer("@openai/codex", "0.177.4"), "bin/codex.js"),
      // Codex would first ask a question of its own about each write.
      ...["--config", 'mcp_servers.toolcell.default_tools_approval_mode="approve"'],
    ],
    oneTurn: ["exec", "--strict-config", "--skip-git-repo-check", PROMPT],
    env: {},
    files: {
      ".codex/config.toml": `${toToml({
        model: "scripted",
        model_provider: "scripted",
        check_for_update_on_startup: false,
        // An HTTP server is optional, and on a busy machine may miss the one second that Codex gives it.
        ...(config.includes("url = ") && { mcp_optional_startup_grace_ms: 0 }),
        web_search: "disabled",
        analytics: { enabled: false },
        feedback: { enabled: false },
        otel: { metrics_exporter: "none" },
        features: Object.fromEntries(CODEX_ONLINE_FEATURES.map((name) => [name, false])),
        model_providers: { scripted: { name: "Scripted", base_url: model, wire_api: "responses" } },
      })}\n${config}`,
    },
  }),
  opencode: (config: string, model: string) => ({
    program: [join(installPeer(`opencode-${process.platform}-${process.arch}`, "1.19.5"), "bin/opencode")],
    oneTurn: ["run", PROMPT],
    env: Object.fromEntries(
      ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        "1",
      ]),
    ),
    files: {
      "project/opencode.json": config,
      ".config/opencode/opencode.json": JSON.stringify({
        model: "scripted/model",
        share: "disabled",
        enabled_providers: ["scripted"],
        provider: {
          scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL: model }, models: { model: {} } },
        },
      }),
      // With these it believes that its plugin kit is installed, and does not fetch it.
      ".config/opencode/node_modules/.keep": "",
      ".config/opencode/package-lock.json": '{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}',
    },
  }),
};

/** What a client needs to reach Toolcell: the exported config, and the variables that a user would set. */
export type Connection = { config: string; env: Record<string, string> };

/** An agent that is ready to start, in any of its modes, with a model that will make these calls. */
export async function prepareAgent(name: keyof typeof AGENTS, connection: Connection, steps: Step[]) {
  const { url, seen } = await startModel(steps);
  const { program, oneTurn, env, files } = AGENTS[name](connection.config, url);
  const home = temporaryFolder();
  const cwd = join(home, "project");
  mkdirSync(cwd);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
  const proxy = { HTTPS_PROXY: url, HTTP_PROXY: url, NO_PROXY: "127.0.0.1,localhost" };
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home, ...proxy, ...env, ...connection.env } };
  function start(args: string[]) {
    const child = spawn(program[0], [...program.slice(1), ...args], options);
    onTestFinished(() => void child.kill());
    return child;
  }
  return { program, oneTurn, ...options, start, seen };
}

/** Runs one turn without a terminal. Returns the tools and the results that the model was given. */
export async function runAgent(name: keyof typeof AGENTS, connection: Connection, steps: Step[]) {
  const { start, oneTurn, seen } = await prepareAgent(name, connection, steps);
  const child = start(oneTurn);
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const outcome = { code, results: seen.results.length, strays: seen.strays };
  expect(outcome, stdout + stderr).toEqual({ code: 0, results: steps.length, strays: [] });
  return seen;
}
