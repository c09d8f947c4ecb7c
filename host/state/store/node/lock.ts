// A lock between processes, made of files.
// A contender adds a claim to the folder, then looks for others, and holds the lock only if it sees none. Two cannot
// both miss each other. No claim's name is ever used twice, so clearing a dead one cannot remove a live one.
import { randomUUID } from "node:crypto";
import { readlinkSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileNameFor, ifPresent, makePrivateFolder, namesIn, PRIVATE_MODE } from "../../../node/home/private-file.ts";
import { sha256 } from "../../../node/sha256.ts";
import { LOCK_WAIT_MS, lockBusy, storeUnavailable } from "../failure.ts";

/** A claim lapses after this long without a heartbeat: its process id was reused, or belongs to another machine. */
const LEASE_MS = 60_000;

/** Runs `work` while no other caller holds `name` under `home`. A holder that is killed frees it at once. */
export async function withFileLock<T>(home: string, name: string, work: () => Promise<T>): Promise<T> {
  const claim = await acquire(join(home, "locks"), name).catch((error: unknown) => {
    throw storeUnavailable(home, error);
  });
  const heartbeat = setInterval(() => utimes(claim, new Date(), new Date(), () => {}), LEASE_MS / 10).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(claim, { force: true });
  }
}

async function acquire(folder: string, name: string): Promise<string> {
  makePrivateFolder(folder);
  const prefix = `${fileNameFor(name)}.`;
  const machine = machineId();
  const giveUpAt = performance.now() + LOCK_WAIT_MS;
  for (let attempt = 1; performance.now() < giveUpAt; attempt++) {
    const own = `${prefix}${machine}.${process.pid}.${randomUUID()}`;
    writeFileSync(join(folder, own), "", { mode: PRIVATE_MODE, flag: "wx" });
    const rivals = namesIn(folder).filter((claim) => claim.startsWith(prefix) && claim !== own);
    const dead = rivals.filter((claim) => isDead(folder, claim, machine));
    for (const claim of dead) rmSync(join(folder, claim), { force: true });
    if (dead.length === rivals.length) return join(folder, own);
    rmSync(join(folder, own));
    await sleep(Math.random() * Math.min(attempt * 5, 100));
  }
  throw lockBusy(name);
}

function isDead(folder: string, claim: string, machine: string): boolean {
  const [, claimMachine, pid] = claim.split(".");
  if (claimMachine === machine && !isRunning(Number(pid))) return true;
  const stats = statSync(join(folder, claim), { throwIfNoEntry: false });
  return !stats || Date.now() - stats.mtimeMs > LEASE_MS;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** Names the processes that can see each other's ids. A host name is not enough, since containers may share one. */
function machineId(): string {
  const namespace = process.platform === "linux" ? ifPresent(() => readlinkSync("/proc/self/ns/pid")) : "";
  return sha256(`${hostname()} ${namespace}`).slice(0, 12);
}
