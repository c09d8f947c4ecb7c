import type { Command } from "commander";
import { SetupError } from "../../../core/common/failure.ts";
import { printableLines } from "../../../core/common/text.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { loadPolicy } from "../../../state/policy/node/load.ts";
import { createPolicy } from "../../../state/policy/policy.ts";
import type { WaitingRequest } from "../../../state/waiting/records.ts";
import type { Waiting } from "../../../state/waiting/waiting.ts";
import { runnable } from "../options.ts";
import { askLine, canAsk, detailsOf, reminderOf } from "../prompt.ts";
import { addStoredOptions, type StoredFlags } from "../stored.ts";
import { findRequest, giveAnswer, userFlag, withWaiting } from "../waiting.ts";

interface Flags extends StoredFlags {
  readonly yes?: boolean;
}

export default function define(command: Command): void {
  addStoredOptions(command)
    .description("Show the requests that wait for a person, and answer them. An approved call may then run once.")
    .argument("[id]", "one request, as the refusal names it")
    .option("--yes", "approve without asking")
    .action((id: string | undefined, flags: Flags) => withWaiting(flags, (waiting) => approve(waiting, id, flags)));
}

async function approve(waiting: Waiting, id: string | undefined, flags: Flags): Promise<void> {
  const { user } = flags;
  const requests = id === undefined ? await everyRequest(waiting, user) : [await findRequest(waiting, user, id)];
  if (flags.yes) return approveUnasked(waiting, requests, user);
  if (requests.length === 0) return console.log("Nothing waits for approval.");
  if (!canAsk()) {
    console.log(requests.map(describe).join("\n\n"));
    const advice = `Answer in a terminal, or run: toolcell approve ${id === undefined ? "ID" : requests[0]?.id}${userFlag(user)} --yes`;
    if (id !== undefined) throw new SetupError(`Nothing was approved: piped input is never an answer. ${advice}`);
    return console.error(`\n${runnable(advice, flags)}`);
  }
  for (const request of requests) {
    const approved = await ask(request);
    if (approved === "quit") return;
    if (approved !== "later") await giveAnswer(waiting, user, request, approved, "terminal");
  }
}

async function everyRequest(waiting: Waiting, user: string): Promise<WaitingRequest[]> {
  const found = await Promise.all((await waiting.ids(user)).map((id) => waiting.find(user, id)));
  return found.filter((request) => request !== undefined);
}

async function approveUnasked(waiting: Waiting, requests: readonly WaitingRequest[], user: string): Promise<void> {
  if (!createPolicy(await loadPolicy(defaultHome(), [])).allowYes) {
    throw new SetupError("The policy file does not let --yes approve a call. Answer in a terminal, without it.");
  }
  const [request, ...others] = requests;
  if (!request) throw new SetupError("Nothing waits for approval.");
  if (others.length > 0) {
    throw new SetupError(
      `${requests.length} requests wait, so give the id of one. To see them: toolcell approve${userFlag(user)}`,
    );
  }
  console.log(describe(request));
  const approved = request.calls.map(() => true);
  await giveAnswer(waiting, user, request, approved, "flag");
}

/** Anything but a clear yes or no leaves the request waiting. */
async function ask(request: WaitingRequest): Promise<boolean[] | "later" | "quit"> {
  const { calls } = request;
  const choices = `[y]es, [n]o, ${calls.length > 1 ? "[c]hoose calls, " : ""}[d]etails or [L]ater? `;
  for (let text = describe(request); ; text = `${detailsOf(calls)}\n\n${describe(request)}`) {
    const answer = (
      await askLine(`\n${text}\n${printableLines(reminderOf(request.summary))}${choices}`)
    )?.toLowerCase();
    if (answer === undefined) return "quit";
    if (/^(y|yes|n|no)$/.test(answer)) return calls.map(() => answer.startsWith("y"));
    if (/^c(hoose)?$/.test(answer)) return choose(request);
    if (!/^d(etails)?$/.test(answer)) return "later";
  }
}

async function choose({ calls }: WaitingRequest): Promise<boolean[] | "later" | "quit"> {
  console.error(calls.map(({ preview }, at) => `\n${at + 1}. ${printableLines(preview.text)}`).join("\n"));
  for (;;) {
    const answer = await askLine("\nWhich may run? The others are denied. Type numbers, such as 1 3 5-9: ");
    if (!answer) return answer === undefined ? "quit" : "later";
    const ranges = answer.split(/[\s,]+/).map((word) => /^(\d+)(?:-(\d+))?$/.exec(word) ?? []);
    const spans = ranges.map(([, from, to = from]) => ({ from: Number(from), to: Number(to) }));
    if (spans.every(({ from, to }) => from >= 1 && from <= to && to <= calls.length)) {
      return calls.map((_call, at) => spans.some(({ from, to }) => from <= at + 1 && at + 1 <= to));
    }
    console.error(`Use numbers from 1 to ${calls.length}, or nothing to leave the request waiting.`);
  }
}

function describe({ id, postedAt, summary }: WaitingRequest): string {
  return `Request ${id}, waiting since ${new Date(postedAt).toLocaleString()}\n${printableLines(summary.text)}`;
}
