// The errors for a guest that passes a limit, crashes or cannot be loaded.
import { CallError, messageOf } from "../common/failure.ts";
import { type Limits, MIB } from "../common/limits.ts";
import { printable, truncate } from "../common/text.ts";

export function cpuLimit(budgetMs: number): CallError {
  const message = `The tool computed for more than ${budgetMs} ms and was stopped. Ask for less at once, or raise limits.cpuMs.`;
  return new CallError("executor", "cpu_limit", message);
}

export function memoryLimit({ memoryBytes }: Limits): CallError {
  const message = `The tool needed more than ${memoryBytes / MIB} MiB of memory and was stopped. Ask for less at once, or raise limits.memoryBytes.`;
  return new CallError("executor", "memory_limit", message);
}

export function checkSize(what: "request" | "output", bytes: number, { messageBytes }: Limits): void {
  if (bytes <= messageBytes) return;
  const message = `The tool's ${what} has ${bytes} bytes, and the limit is ${messageBytes}. Ask for less at once, or raise limits.messageBytes.`;
  throw new CallError("output_too_large", `${what}_too_large`, message);
}

/** Reports what a running guest threw as its crash, unless the host has already named the cause. */
export function asTrap(error: unknown): CallError {
  if (error instanceof CallError) return error;
  const message = `The tool crashed (${reasonOf(error)}). Trying again will not help: report it to the tool's author.`;
  return new CallError("executor", "guest_trap", message);
}

export function invalidComponent(packageId: string, error: unknown): CallError {
  const message = `The component of ${packageId} cannot be loaded: ${reasonOf(error)}`;
  return new CallError("executor", "invalid_component", message);
}

/** The engine's message, made safe to print: it may quote names that the guest chose. */
function reasonOf(error: unknown): string {
  return printable(truncate(messageOf(error), 300));
}
