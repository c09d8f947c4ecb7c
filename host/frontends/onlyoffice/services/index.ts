// The host services of an editor: one alias for each thing that an action can declare.
import { z } from "zod";
import type { Service, ServiceContext, Services } from "../../../core/call/service.ts";
import type { Json } from "../../../core/common/json.ts";
import { EDITORS, type Editor } from "../document.ts";
import type { Page } from "../protocol.ts";
import { type Scope, text } from "../schemas.ts";
import type { Draft } from "./draft.ts";
import { Model } from "./model.ts";
import { type EditorService, service } from "./service.ts";
import { SHEET_SERVICES } from "./sheet.ts";
import { SHORTHANDS } from "./shorthands.ts";
import { SLIDE_SERVICES } from "./slides.ts";
import { TEXT_SERVICES } from "./text.ts";

/** It does nothing. An action that declares it may use targets in that scope. */
const SCOPE = service(EDITORS, "reads", z.object({}), () => ({}));

export const EDITOR_SERVICES = {
  ...TEXT_SERVICES,
  ...SHEET_SERVICES,
  ...SLIDE_SERVICES,
  ...SHORTHANDS,
  "editor.surroundings": SCOPE,
  "editor.whole_document": SCOPE,
  // These two count as writes: they spend the user's money, and send text to the model's provider.
  "model.ask": service(
    EDITORS,
    "writes",
    z.object({ prompt: z.string().optional(), format: z.enum(["plain", "json"]).optional() }),
    (_, { prompt, format }, model) => (prompt === undefined ? model.next() : model.start(prompt, format)),
  ),
  "model.image": service(EDITORS, "writes", z.strictObject({ prompt: text }), async (draft, { prompt }, model) => ({
    image: draft.keepImage(await model.image(prompt)),
  })),
} satisfies Record<string, EditorService>;

export type Alias = keyof typeof EDITOR_SERVICES;

/** What a tool that declares these services may touch. */
export function scopeOf(aliases: readonly string[]): Scope {
  if (aliases.includes("editor.whole_document")) return "document";
  return aliases.includes("editor.surroundings") ? "surroundings" : "selection";
}

/** `draft` gives that of the call that is running. */
export function servicesIn(editor: Editor, page: Page, draft: () => Draft): Services {
  const models = new WeakMap<ServiceContext, Model>();
  function serviceFor({ writes, run }: EditorService): Service {
    return {
      writes,
      run: async (params, context) => {
        const model = models.get(context) ?? new Model(page, context);
        models.set(context, model);
        return (await run(draft(), params, model)) as Json;
      },
    };
  }
  const available = Object.entries(EDITOR_SERVICES).filter(([, { editors }]) => editors.includes(editor));
  return Object.fromEntries(available.map(([alias, service]) => [alias, serviceFor(service)]));
}
