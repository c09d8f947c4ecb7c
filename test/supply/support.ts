import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { readPackage } from "../../host/node/packages/read.ts";
import { guest, packageFolder, succeed, text } from "../support/components.ts";

export const API = "https://api.example.com";
export const COMPONENT = await guest(succeed(text({ hello: "world" })));

/** A package whose one tool, `<id>.run`, acts as an account at `host`. */
export function notes({
  id = "notes",
  version = "1.0.0",
  host = "api.example.com",
  vendor = "example",
  required = false,
  routes = { list: { method: "GET", url: `https://${host}/notes` } },
  own = {},
  tool = {},
  manifest = {},
  component = COMPONENT,
  inputSchema = { type: "object", properties: { note_id: { type: "string" }, title: { type: "string" } } },
} = {}) {
  const injection = { type: "header", name: "authorization", prefix: "Bearer " };
  return packageFolder(component, {
    id,
    inputSchema,
    tool: {
      default_permission: "allow",
      effects: ["network", "use_secret"],
      network_targets: [],
      credentials: [{ handle: "key", vendor, audience: { scheme: "https", host }, injection, required }],
      ...tool,
    },
    manifest: {
      version,
      auth: { [vendor]: { method: "api_key", display_name: "Example", fields: [{ handle: "key", label: "Key" }] } },
      ...manifest,
    },
    permissions: { version: 1, tools: { [`${id}.run`]: { routes, ...own } } },
  });
}

export async function entriesOf(folder: string, prefix = "package/") {
  return [...(await readPackage(folder))].map(([path, content]) => ({ path: prefix + path, content }));
}

/** Written entry by entry, so that it can hold what `tar` would refuse to pack. */
export function tarball(entries) {
  const blocks = entries.flatMap(({ content = "", ...fields }) => {
    const body = Buffer.from(content);
    const header = new Header({ type: "File", mode: 0o644, size: body.length, mtime: new Date(0), ...fields });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 1 });
}
