import { resolve } from "node:path";
import { Argument, type Command } from "commander";
import { printableJson } from "../../../core/common/text.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { openHost } from "../../../node/open.ts";
import { knownNames } from "../../../node/packages/load.ts";
import { shippedPath } from "../../../node/paths.ts";
import { type Launch, MCP_CLIENTS } from "../../mcp/client-config.ts";
import { exportPlugins } from "../../onlyoffice/export.ts";
import { addPackageOption, addServerOptions, hostOptions, type ServerFlags } from "../options.ts";

export default function define(command: Command): void {
  command.description("Write the set-up that gives an agent these tools.");
  addServerOptions(command.command("mcp"))
    .description("Print the config with which an MCP client starts this copy of Toolcell, with these options.")
    .addArgument(new Argument("[client]", "print this client's JSON alone").choices(Object.keys(MCP_CLIENTS)))
    .action(exportMcp);
  addPackageOption(command.command("onlyoffice"))
    .description("Write a plugin that adds a package's tools (default: office) to ONLYOFFICE's AI agent.")
    .option("--out <dir>", "write the plugin and its helper files here", "onlyoffice")
    .action((flags: { package?: string[]; out: string }) => exportPlugins(flags.package ?? ["office"], flags.out));
}

async function exportMcp(client: keyof typeof MCP_CLIENTS | undefined, flags: ServerFlags): Promise<void> {
  // A mistake is easier to see here than in a client's log.
  await (await openHost(hostOptions(flags))).host.close();
  const launch = launchOf(flags);
  for (const { title, place, config } of client ? [MCP_CLIENTS[client]] : Object.values(MCP_CLIENTS)) {
    console[client ? "error" : "log"](`${title}: add this to ${place}.`);
    console.log(printableJson(config(launch, process.platform)) + (client ? "" : "\n"));
  }
  const secrets = Object.keys(process.env).filter((name) => /^TOOLCELL_(SECRET_KEY|\w+_TOKEN)$/.test(name));
  for (const name of secrets)
    console.error(`${name} is set here, but left out. If the server needs it, add it to "env".`);
}

/** A client starts the server in a folder of its own, and without the shell's PATH or variables. */
function launchOf(flags: ServerFlags): Launch {
  const options = {
    package: flags.package?.map((name) => (knownNames(defaultHome()).includes(name) ? name : resolve(name))),
    endpoint: Object.entries(flags.endpoint ?? {}).map((pair) => pair.join("=")),
    files: flags.files?.map((folder) => resolve(folder)),
    account: flags.account,
  };
  const words = Object.entries(options).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => [`--${name}`, value]),
  );
  return {
    command: process.execPath,
    args: [shippedPath("dist", "bin.cjs"), "mcp", ...words, ...(flags.readOnly ? ["--read-only"] : [])],
    env: { TOOLCELL_HOME: defaultHome(), ...(flags.store && { TOOLCELL_STORE: withoutPassword(flags.store) }) },
  };
}

/** Configs get committed and pasted into chats. */
function withoutPassword(store: string): string {
  const url = new URL(store);
  if (url.password) url.password = "PASSWORD";
  if (url.searchParams.has("password")) url.searchParams.set("password", "PASSWORD");
  if (url.href.includes("PASSWORD")) console.error("The store's password is left out: write it in place of PASSWORD.");
  return url.href;
}
