import type { Command } from "commander";
import type { AuditRecord } from "../../../state/audit/audit.ts";
import { parseName } from "../../../state/names.ts";
import { matchesPattern, parsePattern } from "../../../state/policy/pattern.ts";
import { addStoredOptions, asIdPattern, printLine, type StoredFlags, withStore } from "../stored.ts";
import { parseDuration, wholeNumber } from "../values.ts";

interface Flags extends StoredFlags {
  readonly allUsers?: boolean;
  readonly tool?: string;
  readonly account?: string;
  readonly id?: string;
  readonly since?: number;
  readonly failed?: boolean;
  readonly last: number;
  readonly json?: boolean;
}

export default function define(command: Command): void {
  command
    .description("Show calls, logins and grants, oldest first.")
    .option("--tool <pattern>", "only these tools", parsePattern)
    .option("--account <name>", "only this account", parseName)
    .option("--id <id>", "only calls with this id as an argument, such as a file's")
    .option("--since <time>", "only the last 30m, 8h, 7d and so on", parseDuration)
    .option("--failed", "only calls that were refused, failed or never finished")
    .option("--last <count>", 'how many to show, or "all"', parseCount, 50)
    .option("--json", "print one JSON object a line")
    .option("--all-users", "everyone's, on a host that people share");
  addStoredOptions(command).action(audit);
}

async function audit(flags: Flags): Promise<void> {
  const from = flags.since === undefined ? "" : new Date(Date.now() - flags.since).toISOString();
  const print = (record: AuditRecord): void => {
    for (const line of flags.json ? [JSON.stringify(record)] : describe(record, flags)) printLine(line);
  };
  const latest: AuditRecord[] = [];
  let count = 0;
  await withStore(flags, async (store) => {
    for await (const record of store.readAudit(flags.allUsers ? undefined : flags.user) as AsyncIterable<AuditRecord>) {
      if (record.time < from || !isWanted(record, flags)) continue;
      if (flags.last === Infinity) print(record);
      else latest[count % flags.last] = record;
      count++;
    }
  });
  for (const record of [...latest.slice(count % flags.last), ...latest.slice(0, count % flags.last)]) print(record);
  if (count === 0) console.error("No entry matches.");
  if (count > flags.last) console.error(`These are the last ${flags.last} of ${count}. --last shows more.`);
}

function isWanted(record: AuditRecord, { user, allUsers, tool, account, id, failed }: Flags): boolean {
  const call = record.event === "call" ? record : undefined;
  return (
    (allUsers || record.user === user) &&
    (tool === undefined ||
      (record.tool !== undefined && matchesPattern(asIdPattern(tool, [record.tool]), record.tool))) &&
    (account === undefined || record.account === account) &&
    (id === undefined || Object.values(call?.ids ?? {}).includes(id)) &&
    (!failed || call?.failure !== undefined || call?.unfinished === true)
  );
}

function describe(record: AuditRecord, { allUsers }: Flags): string[] {
  const row = (...cells: (string | false | undefined)[]): string => cells.filter(Boolean).join("  ");
  const start = row(record.time, allUsers && record.user);
  const account = record.account && `as ${record.account}`;
  if (record.event !== "call") return [row(start, record.event, record.vendor ?? record.tool, account)];
  const ids = Object.entries(record.ids).map(([name, id]) => `${name}=${id}`);
  const outcome = record.unfinished
    ? "unfinished"
    : (record.failure?.code ?? (record.decision === "waiting" ? "waiting" : "ok"));
  const decision = record.decision !== outcome && record.decision;
  return [
    row(start, record.tool, ...ids, account, decision, outcome, `${Math.round(record.durationMs)} ms`),
    ...record.requests.map(
      ({ method, url, status, failure }) => `    ${method} ${url} ${status ?? failure ?? "may have been sent"}`,
    ),
    ...record.services.map((alias) => `    service ${alias}`),
  ];
}

function parseCount(text: string): number {
  return text.trim().toLowerCase() === "all" ? Infinity : wholeNumber(1, 1_000_000_000)(text);
}
