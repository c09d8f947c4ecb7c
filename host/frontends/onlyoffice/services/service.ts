// How a service of the editor is defined.
import type { z } from "zod";
import { CallError } from "../../../core/common/failure.ts";
import type { JsonObject } from "../../../core/common/json.ts";
import { truncate } from "../../../core/common/text.ts";
import type { Editor } from "../document.ts";
import type { Draft } from "./draft.ts";
import type { Model } from "./model.ts";

export interface EditorService {
  readonly editors: readonly Editor[];
  readonly writes: boolean;
  /** For a shorthand, the service that it uses. */
  readonly general?: EditorService;
  run(draft: Draft, params: JsonObject, model: Model): Promise<object>;
}

/** A service whose `run` gets only parameters that fit `schema`. */
export function service<E extends Editor, Params>(
  editors: readonly E[],
  effect: "reads" | "writes",
  schema: z.ZodType<Params>,
  run: (draft: Draft<E>, params: Params, model: Model) => unknown,
): EditorService {
  return {
    editors,
    writes: effect === "writes",
    async run(draft, params, model) {
      const { data, error } = schema.safeParse(params);
      const issue = error?.issues[0];
      if (issue)
        invalidCall(`The service parameter "${issue.path.join(".")}" is wrong: ${truncate(issue.message, 400)}.`);
      return (await run(draft as Draft<E>, data as Params, model)) ?? {};
    },
  };
}

export function invalidCall(message: string): never {
  throw new CallError("input", "invalid_service_call", message);
}

export function nothingSelected(message: string): never {
  throw new CallError("input", "nothing_selected", message);
}

export function notFound(message: string): never {
  throw new CallError("input", "target_not_found", message);
}
