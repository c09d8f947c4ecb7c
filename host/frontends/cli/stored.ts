// For commands that work on stored state and run no tool.
import type { Command } from "commander";
import { printable } from "../../core/common/text.ts";
import { LOCAL_USER } from "../../core/model/call.ts";
import { defaultHome } from "../../node/home/folder.ts";
import { parseName } from "../../state/names.ts";
import { openStore } from "../../state/store/node/open.ts";
import type { Store } from "../../state/store/store.ts";
import { addStoreOption } from "./options.ts";

export interface StoredFlags {
  readonly user: string;
  readonly store?: string;
}

export function addStoredOptions(command: Command): Command {
  command.option("--user <name>", "whose state, on a host that people share", parseName, LOCAL_USER);
  return addStoreOption(command);
}

export async function withStore<T>(flags: Pick<StoredFlags, "store">, work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore({ home: defaultHome(), store: flags.store });
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Stored state holds text from vendors, packages and models. */
export function printLine(line: string): void {
  console.log(printable(line));
}
