// Tells a model exactly which calls of a batch ran, in few words.
import type { Failure } from "../../core/common/failure.ts";
import type { Reply } from "./plan.ts";

/** In characters, for all the outputs of a batch together. No model reads more at once. */
const OUTPUTS_KEPT = 1_000_000;
/** An output this short, such as that of a write, is always kept. */
const SHORT_OUTPUT = 2000;

/** `noun` is what each reply is for, and `names` tells them apart. The summary comes first, since clients cut long results. */
export function reportOn(
  replies: readonly Reply[],
  noun: "call" | "change",
  names: readonly (string | number)[],
): Reply {
  const errors = replies.flatMap((reply) => (reply.ok ? [] : reply.error));
  const [first] = errors;
  if (
    first?.code.startsWith("approval_") &&
    errors.filter(({ code }) => code === first.code).length === replies.length
  ) {
    return { ok: false, error: { ...first, message: `Nothing ran. ${first.message}` } };
  }
  const waiting = errors.filter(({ code }) => code === "approval_required").length;
  const advice = waiting > 0 ? ` ${waiting} wait for approval: once that is given, send only those again.` : "";
  const summary = `${replies.length - errors.length} of ${replies.length} ${noun}s ${noun === "call" ? "succeeded" : "undone"}.${advice}`;

  let room = OUTPUTS_KEPT;
  const firstWith = new Map<string, unknown>();
  const once = (error: Failure, name: unknown): Failure => {
    const earlier = firstWith.get(error.message) ?? name;
    firstWith.set(error.message, earlier);
    return earlier === name ? error : { ...error, message: `As for ${noun} ${earlier}.` };
  };
  const results = replies.map((reply, at) => {
    const head = { [noun]: names[at], ok: reply.ok };
    if (!reply.ok) return { ...head, error: once(reply.error, names[at]) };
    const { length } = JSON.stringify(reply.output ?? null);
    if (length > Math.max(room, SHORT_OUTPUT)) return { ...head, omitted: "It ran, but its output does not fit here." };
    room -= length;
    return { ...head, output: reply.output };
  });
  const images = replies.flatMap((reply) => reply.images ?? []);
  const output = { summary, failed: names.filter((_, at) => !replies[at]?.ok), results };
  return { ok: true, output, ...(images.length > 0 && { images }) };
}
