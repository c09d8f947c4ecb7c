import { readFileSync } from "node:fs";
import { shippedPath } from "../../node/paths.ts";
import type { OfferedTool } from "./protocol.ts";

/**
 * A file for the AI plugin's `.dev/helpers/<editor>/`. Its `helpers.py` puts the file between parentheses, takes the
 * first "name" and "text" for the label, and deletes any "text" member that ends a line. So the file is one
 * expression, without a semicolon, and each value stays on one line.
 */
export function helperFile(packageId: string, { id, label, declaration }: OfferedTool): string {
  const { name, ...rest } = declaration;
  const members = Object.entries({ name, text: label, ...rest }).map(
    ([key, value]) => `    "${key}": ${JSON.stringify(value)},`,
  );
  return `(function () {
  // Written by \`toolcell export onlyoffice\`. The tool itself runs in the plugin that was exported with this file.
  const func = new RegisteredFunction({
${members.join("\n")}
  });

  ${readFileSync(shippedPath("dist", "onlyoffice", "link.js"), "utf8")}
  const link = toolcell.linkTo(${JSON.stringify(packageId)});
  func.call = async (args) => link.call(${JSON.stringify(id)}, args);
  return func;
})()
`;
}
