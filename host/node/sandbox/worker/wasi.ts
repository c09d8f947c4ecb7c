// WASI 0.2 with no files, environment, sockets or terminal: only clocks and random numbers do anything.
import type { Limits } from "../../../core/common/limits.ts";
import { checkSize } from "../../../core/sandbox/faults.ts";

// The shim's browser build has no code that reaches files or sockets, which is safer than switching off the Node build's.
const shimUrl = (name: string): string =>
  new URL(`../browser/${name}.js`, import.meta.resolve("@bytecodealliance/preview2-shim")).href;
const [cli, clocks, filesystem, http, io, random, sockets] = await Promise.all(
  ["cli", "clocks", "filesystem", "http", "io", "random", "sockets"].map((name) => import(shimUrl(name))),
);

/** When each timer is due, by `performance.now`. Every other pollable is always ready. */
const dueTimes = new WeakMap<object, number>();

function timer(dueAt: number): object {
  const pollable = io.pollableCreate({ ready: () => performance.now() >= dueAt });
  dueTimes.set(pollable, dueAt);
  return pollable;
}

/** JavaScript components import WASI's HTTP whether or not they use it. The way out is `http-request` alone. */
function denyRequest(): never {
  throw { tag: "HTTP-request-denied" };
}

/** One call's imports. The shim waits with promises, which a guest cannot, so `sleep` blocks the worker instead. */
export function wasiImports(sleep: (ms: number) => void, limits: Limits): object {
  const poll = (pollables: readonly object[]): Uint32Array => {
    const times = pollables.map((pollable) => dueTimes.get(pollable) ?? 0);
    const first = times.reduce((a, b) => Math.min(a, b));
    while (performance.now() < first) sleep(first - performance.now());
    const now = performance.now();
    return Uint32Array.from(times.flatMap((time, index) => (time <= now ? [index] : [])));
  };
  io.poll.Pollable.prototype.block = function block(this: object): void {
    poll([this]);
  };
  const getRandomBytes = (length: bigint): Uint8Array => {
    checkSize("request", Number(length), limits);
    return random.random.getRandomBytes(length);
  };
  const { getRandomU64 } = random.random;
  const discard = { write: () => {} };
  return interfacesOf({
    cli: cli.createCli({ stdout: discard, stderr: discard }),
    clocks: {
      wallClock: clocks.wallClock,
      monotonicClock: {
        ...clocks.monotonicClock,
        subscribeInstant: (nanoseconds: bigint) => timer(Number(nanoseconds) / 1e6),
        subscribeDuration: (nanoseconds: bigint) => timer(performance.now() + Number(nanoseconds) / 1e6),
      },
    },
    filesystem: { types: filesystem.types, preopens: { getDirectories: () => [] } },
    http: { types: http.types, outgoingHandler: { handle: denyRequest } },
    io: { error: io.error, streams: io.streams, poll: { Pollable: io.poll.Pollable, poll } },
    random: {
      random: { getRandomBytes, getRandomU64 },
      insecure: { getInsecureRandomBytes: getRandomBytes, getInsecureRandomU64: getRandomU64 },
      insecureSeed: { insecureSeed: () => [getRandomU64(), getRandomU64()] },
    },
    sockets,
  });
}

/** `{ cli: { terminalInput } }` becomes `{ "wasi:cli/terminal-input" }`. */
function interfacesOf(packages: Record<string, object>): object {
  const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(packages).flatMap(([name, interfaces]) =>
      Object.entries(interfaces).map(([member, value]) => [`wasi:${name}/${kebab(member)}`, value]),
    ),
  );
}
