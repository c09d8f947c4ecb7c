// An undo from the page takes two requests, which may reach different hosts: one for its preview, and one to run it.
import type { Batch } from "../../core/call/batch.ts";
import type { Result } from "../../core/call/host.ts";
import { canonicalJson } from "../../core/common/json.ts";
import { printable } from "../../core/common/text.ts";
import { sha256 } from "../../node/sha256.ts";
import type { Outcome, UndoView } from "./protocol.ts";

/** Runs the undo if `digest` shows that the person has read this very preview, or if there is nothing to ask. */
export async function previewOrRun(batch: Batch, digest: string | undefined): Promise<UndoView> {
  // It rejects when no step is left to ask about, and the results then say why.
  const preview = await batch.preview().catch((error: unknown) => batch.fail(error));
  const { questions } = batch;
  if (preview) {
    const steps = questions.map((question) => [question.tool, question.account, question.arguments]);
    const current = sha256(canonicalJson([preview, steps, batch.shown()]));
    if (digest !== current) {
      await batch.suspend();
      return { preview, digest: current };
    }
    batch.answer(questions.map(() => true));
  }
  return { outcomes: (await batch.run()).map(outcomeOf) };
}

function outcomeOf(result: Result): Outcome {
  return result.ok ? { undone: true } : { undone: false, reason: printable(result.error.message) };
}
