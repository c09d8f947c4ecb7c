import { unzipSync } from "node:zlib";
import type { Inflate } from "../../core/egress/egress.ts";

/** Decompresses a reply. `DecompressionStream` takes twenty times as long on a usual one, more than the rest of a call. */
export const inflate: Inflate = (bytes, maxBytes) => {
  try {
    return unzipSync(bytes, { maxOutputLength: Math.min(maxBytes, 2 ** 31) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw error;
  }
};
