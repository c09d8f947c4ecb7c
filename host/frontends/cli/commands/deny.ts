import type { Command } from "commander";
import { addStoredOptions, type StoredFlags } from "../stored.ts";
import { findRequest, giveAnswer, withWaiting } from "../waiting.ts";

export default function define(command: Command): void {
  addStoredOptions(command)
    .description("Say no to a request that waits.")
    .argument("<id>", "as the refusal or `toolcell approve` shows it")
    .action((id: string, flags: StoredFlags) =>
      withWaiting(flags, async (waiting) => {
        const request = await findRequest(waiting, flags.user, id);
        const approved = request.calls.map(() => false);
        await giveAnswer(waiting, flags.user, request, approved, "terminal");
      }),
    );
}
