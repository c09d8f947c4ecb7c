import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { encodeText } from "../../core/common/text.ts";
import type { Package, PackageDefinition } from "../../core/model/definition.ts";
import { shippedPath } from "../../node/paths.ts";
import { prepareModule } from "../../node/sandbox/preparer.ts";
import { sha256 } from "../../node/sha256.ts";
import { EDITORS } from "./document.ts";
import type { ExportedPackage, OfferedTool } from "./protocol.ts";

const DIALOG_STYLE = `<style>body { margin: 0; padding: 12px 16px; font: 12px/1.5 sans-serif; white-space: pre-wrap; overflow-wrap: anywhere; } body::first-line { font-weight: bold; }</style>`;
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" width="28" height="28" fill="none" stroke="#4a7fd6" stroke-width="1.5"><path d="M14 3l9.5 5.5v11L14 25l-9.5-5.5v-11zM10 10.5h8m-4 0v8"/></svg>`;

/** A zip that ONLYOFFICE installs. It holds what the package declares and its module, and nothing of the operator's. */
export async function pluginFile(source: Package, tools: readonly OfferedTool[]): Promise<Uint8Array> {
  const { definition } = source;
  const module = Buffer.from(await prepareModule(await source.component())).toString("base64");
  const exported: ExportedPackage = { definition, module, tools };
  return zipSync({
    "config.json": encodeText(JSON.stringify(configOf(definition, tools), null, 2)),
    "index.html": page(["plugin.js", "package.js"], ""),
    "dialog.html": page(["dialog.js"], DIALOG_STYLE),
    "icon.svg": encodeText(ICON),
    "plugin.js": readFileSync(shippedPath("dist", "onlyoffice", "plugin.js")),
    "dialog.js": readFileSync(shippedPath("dist", "onlyoffice", "dialog.js")),
    "NOTICES.txt": readFileSync(shippedPath("dist", "onlyoffice", "NOTICES.txt")),
    "package.js": encodeText(`const TOOLCELL_PACKAGE = JSON.parse(${JSON.stringify(JSON.stringify(exported))});\n`),
  });
}

function configOf(definition: PackageDefinition, tools: readonly OfferedTool[]): object {
  return {
    name: `${withoutMarkup(definition.name)} (Toolcell)`,
    guid: guidOf(definition.id),
    version: withoutMarkup(definition.version),
    variations: [
      {
        description: withoutMarkup(definition.description),
        url: "index.html",
        icons: ["icon.svg", "icon.svg"],
        type: "background",
        EditorsSupport: EDITORS.filter((editor) => tools.some((tool) => tool.editors.includes(editor))),
        initDataType: "none",
        buttons: [],
      },
    ],
  };
}

/** Makes a package's text safe for the editor and its plugin manager, which write it into their pages as HTML. */
function withoutMarkup(text: string): string {
  return text.replace(/[<>"&]/g, " ").replaceAll("'", "’");
}

/** The plugin's id. It is the same for every export of a package, so that a later one replaces the earlier. */
function guidOf(packageId: string): string {
  const hex = sha256(`toolcell:${packageId}`).toUpperCase();
  return `asc.{${hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5")}}`;
}

/** An HTML page of the plugin. Toolcell's scripts come first, to hear each message before ONLYOFFICE's does. */
function page(scripts: readonly string[], style: string): Uint8Array {
  const tags = [...scripts, "../v1/plugins.js"].map((script) => `<script src="${script}"></script>`).join("");
  return encodeText(
    `<!doctype html>\n<html><head><meta charset="utf-8"><title>Toolcell</title>${style}${tags}</head><body></body></html>\n`,
  );
}
