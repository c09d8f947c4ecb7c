import { Catalog } from "../../core/call/catalog.ts";
import type { Package, ToolDefinition } from "../../core/model/definition.ts";
import { createPolicy } from "../../state/policy/policy.ts";
import { portableNames } from "../functions/names.ts";
import { portableSchema } from "../functions/schema.ts";
import { functionDefinition } from "../functions/toolset.ts";
import { EDITORS } from "./document.ts";
import type { OfferedTool, Page } from "./protocol.ts";
import type { Draft } from "./services/draft.ts";
import { servicesIn } from "./services/index.ts";

export function needsAccount(tool: ToolDefinition): boolean {
  return tool.credentials.some((need) => need.required);
}

/** The tools that the host in an editor will offer a model, each with the editors that have its services. */
export function offeredTools(source: Package): OfferedTool[] {
  const listings = EDITORS.map((editor) => {
    // Listing tools runs no service, so they need no page and no draft.
    const catalog = new Catalog(
      [source],
      [],
      createPolicy(undefined),
      servicesIn(editor, {} as Page, () => ({}) as Draft),
      {},
    );
    return { editor, ids: catalog.offeredTo("loop_run", false).map((tool) => tool.id) };
  });
  const { tools } = source.definition;
  const names = portableNames(tools.map((tool) => tool.id));
  return tools.flatMap((tool, index) => {
    const { id, outputSchema, examples } = tool;
    const editors = listings.filter(({ ids }) => ids.includes(id)).map(({ editor }) => editor);
    if (editors.length === 0 || needsAccount(tool)) return [];
    const declaration = {
      ...functionDefinition(tool, names[index] as string),
      examples,
      returns: { type: "object", properties: { result: portableSchema(outputSchema ?? {}) } },
    };
    return [{ id, label: labelOf(id), editors, declaration }];
  });
}

/** `office.comment_text` is "Comment text". */
function labelOf(id: string): string {
  const words = id.slice(id.lastIndexOf(".") + 1).replace(/[\W_]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
