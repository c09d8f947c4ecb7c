import { blocks } from "./lines.ts";
import { omitted } from "./marks.ts";

export function mailText(
  headers: Readonly<Record<string, string | undefined>>,
  body: string | undefined,
  attachments: readonly (string | undefined)[],
): string {
  return blocks([
    Object.entries(headers)
      .flatMap(([name, value]) => (value ? `${name}: ${value.replace(/\s+/g, " ")}` : []))
      .join("\n"),
    body?.replaceAll("\r\n", "\n").trim() ?? "",
    attachments.map((name) => omitted("Attachment", name)).join("\n"),
  ]);
}

export function person(name: string | undefined, address: string | undefined): string {
  return name && address && name !== address ? `${name} <${address}>` : address || name || "";
}
