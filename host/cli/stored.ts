// For commands that work on stored state and run no tool.
import type { Command } from "commander";
import { printable } from "../common/text.ts";
import { LOCAL_USER } from "../domain/call.ts";
import { defaultHome } from "../home/folder.ts";
import { parseName } from "../state/names.ts";
import { openStore } from "../store/node/open.ts";
import type { Store } from "../store/store.ts";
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
