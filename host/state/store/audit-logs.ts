// Reads the audit's logs as one. A call that writes is stored several times: in its user's own log before each write,
// and in both that log and the shared one when it ends. A store that was slow to answer may hold any of these twice.
import type { AuditLogs, LogReader } from "./store.ts";

/** What joining needs to know of a record. The first release gave records no `id`. */
interface Line {
  readonly id?: string;
  readonly time: string;
  readonly unfinished?: true;
  readonly requests?: readonly object[];
}

type Lines = AsyncIterable<Line> | Iterable<Line>;

/** Each call once, oldest first: its final record, or else one that holds every write that it began. */
export async function* joinLogs({ shared, own }: AuditLogs): AsyncIterable<object> {
  const unfinished: Line[] = [];
  for (const log of own) for (const line of await unfinishedIn(log)) unfinished.push(line);
  unfinished.sort((a, b) => a.time.localeCompare(b.time));
  const seen = new Set<string>();
  for await (const line of mergeByTime([...[shared, ...own].map(finalsIn), unfinished])) {
    if (line.id !== undefined && seen.has(line.id)) continue;
    if (line.id !== undefined) seen.add(line.id);
    yield line;
  }
}

async function* finalsIn(log: LogReader): AsyncIterable<Line> {
  for await (const line of log() as AsyncIterable<Line>) if (!line.unfinished) yield line;
}

async function unfinishedIn(log: LogReader): Promise<Line[]> {
  const calls = new Map<string | undefined, Line | "finished">();
  for await (const line of log() as AsyncIterable<Line>) {
    const earlier = calls.get(line.id);
    if (!line.unfinished || earlier === "finished") calls.set(line.id, "finished");
    else calls.set(line.id, { ...line, requests: [...(earlier?.requests ?? []), ...(line.requests ?? [])] });
  }
  return [...calls.values()].filter((call) => call !== "finished");
}

/** Keeps the order within each source. At equal times, the earlier source goes first. */
async function* mergeByTime(sources: readonly Lines[]): AsyncIterable<Line> {
  const heads: { readonly rest: AsyncIterator<Line> | Iterator<Line>; line: Line }[] = [];
  for (const source of sources) {
    const rest = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
    const first = await rest.next();
    if (!first.done) heads.push({ rest, line: first.value });
  }
  while (heads.length > 0) {
    const oldest = heads.reduce((a, b) => (b.line.time < a.line.time ? b : a));
    yield oldest.line;
    const next = await oldest.rest.next();
    if (next.done) heads.splice(heads.indexOf(oldest), 1);
    else oldest.line = next.value;
  }
}
