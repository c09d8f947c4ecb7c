import type { JsonObject } from "../../core/common/json.ts";

/** How a client starts the server. */
export type Launch = { command: string; args: string[]; env: Record<string, string> };

interface McpClient {
  readonly title: string;
  /** Where its config goes. */
  readonly place: string;
  config(launch: Launch, platform: NodeJS.Platform): JsonObject;
}

export const MCP_CLIENTS = {
  claude: {
    title: "Claude",
    place: "claude_desktop_config.json (Claude Desktop) or .mcp.json in your project (Claude Code)",
    config: (launch) => ({ mcpServers: { toolcell: launch } }),
  },
  cursor: {
    title: "Cursor",
    place: "~/.cursor/mcp.json, or .cursor/mcp.json in your project",
    config: (launch) => ({ mcpServers: { toolcell: launch } }),
  },
  vscode: {
    title: "VS Code",
    place: '.vscode/mcp.json, or the file that the command "MCP: Open User Configuration" opens',
    config: (launch) => ({ servers: { toolcell: { type: "stdio", ...launch } } }),
  },
  onlyoffice: {
    title: "ONLYOFFICE Desktop",
    place: "the MCP server configuration of the AI agent in the start window",
    config: (launch, platform) => ({ mcpServers: { toolcell: forCommandLine(launch, platform) } }),
  },
} satisfies Record<string, McpClient>;

/** ONLYOFFICE joins the command and its arguments with spaces, then splits that line, honouring double quotes. */
function forCommandLine(launch: Launch, platform: NodeJS.Platform): Launch {
  if (platform !== "win32") return { ...launch, command: quote(launch.command), args: launch.args.map(quote) };
  // On Windows it takes the program to end at the first space, quoted or not.
  const command = launch.command.includes(" ") ? "node" : launch.command;
  return { ...launch, command, args: launch.args.map(quoteForWindows) };
}

function quote(word: string): string {
  return /^[^\s"]+$/.test(word) ? word : `"${word.replace(/["\\]/g, "\\$&")}"`;
}

/** There, a backslash is an escape only before a quote. */
function quoteForWindows(word: string): string {
  return /^[^\s"]+$/.test(word) ? word : `"${word.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, "$&$&")}"`;
}
