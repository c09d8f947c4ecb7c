import { CallError, messageOf } from "../../core/common/failure.ts";

export function storeUnavailable(place: string, cause: unknown): CallError {
  if (cause instanceof CallError) return cause;
  const message = `Toolcell cannot use its state in ${place}: ${messageOf(cause)}. Try again once that is mended.`;
  return new CallError("operation_failed", "store_unavailable", message);
}

export function recordUnreadable(place: string, reason: string): CallError {
  return new CallError("operation_failed", "store_unreadable", `The stored record ${place} ${reason}.`);
}

export const LOCK_WAIT_MS = 90_000;

export function lockBusy(name: string): CallError {
  const message = `Another Toolcell process has held the lock on ${name} for ${LOCK_WAIT_MS / 1000} s. Try again.`;
  return new CallError("operation_failed", "store_busy", message);
}

export function lockLost(name: string): CallError {
  return new CallError("operation_failed", "store_busy", `Another process changed ${name} meanwhile. Try again.`);
}
