import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { ServiceContext } from "../../core/call/service.ts";
import { CallError } from "../../core/common/failure.ts";
import { MIB } from "../../core/common/limits.ts";
import { download, type Received, type Source } from "../download.ts";
import { Progress } from "./progress.ts";

/** Fills `path`, which nothing else uses, with a verified download. */
export function downloadTo(
  path: string,
  options: { readonly mode: number; readonly flush: boolean },
  source: Source,
  context: ServiceContext,
): Promise<Received> {
  const progress = new Progress(context.call, "Downloading", source.size);
  return download(source, context.egress, (chunks) => {
    const file = createWriteStream(path, { ...options, highWaterMark: MIB });
    // A failed pipeline does not wait for the file, which could then be opened or written after it is discarded.
    const closed = new Promise<void>((resolve) => file.on("close", resolve));
    return pipeline(progress.follow(chunks), file).finally(() => closed);
  });
}

/** Removes `path` after `work`, or before `invoke` returns if the call ends first. */
export async function withScratch<T>(path: string, context: ServiceContext, work: () => Promise<T>): Promise<T> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true });
  context.onFinish(remove);
  return work().finally(remove);
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error ? (error as NodeJS.ErrnoException).code : undefined;
}

/** Runs `work`, and turns the file system's errors into failures that name their cause. */
export async function onDisk<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new CallError(
      "operation_failed",
      "file_error",
      `A local file could not be used. ${(error as Error).message}`,
    );
  }
}
