// Refuses an action that declares a service which no host has, since the tool would never be offered.
import { SetupError } from "../../core/common/failure.ts";
import { EDITORS } from "../../frontends/onlyoffice/document.ts";
import { EDITOR_SERVICES } from "../../frontends/onlyoffice/services/index.ts";
import { createNodeServices } from "../../services/index.ts";
import type { Action } from "./model.ts";
import { located } from "./read/sources.ts";

/** The aliases of each host: Node, and the three editors. */
const HOSTS: readonly string[][] = [
  Object.keys(createNodeServices({ files: [], home: undefined }).services),
  ...EDITORS.map((editor) =>
    Object.entries(EDITOR_SERVICES).flatMap(([alias, { editors }]) => (editors.includes(editor) ? alias : [])),
  ),
];

export function checkServices({ file, services }: Action): void {
  const aliases = Object.keys(services);
  const known = [...new Set(HOSTS.flat())];
  const unknown = aliases.find((alias) => !known.includes(alias));
  if (unknown !== undefined) {
    throw new SetupError(located(file, 1, `There is no service "${unknown}". There are: ${known.join(", ")}.`));
  }
  if (!HOSTS.some((host) => aliases.every((alias) => host.includes(alias)))) {
    throw new SetupError(
      located(file, 1, `No host has all of ${aliases.join(", ")}. Write an action for each editor.`),
    );
  }
}
