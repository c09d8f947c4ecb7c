import type { Command } from "commander";
import { uninstall } from "../../../authoring/install/install.ts";
import { defaultHome } from "../../../node/home/folder.ts";
import { addStoreOption } from "../options.ts";
import { withStore } from "../stored.ts";

export default function define(command: Command): void {
  addStoreOption(command)
    .description("Remove an installed package, its grants and its use of your accounts. The accounts stay.")
    .argument("<id>", "the package's id")
    .action(async (id: string, flags: { store?: string }) => {
      const { length } = await withStore(flags, (store) => uninstall(defaultHome(), store, id));
      console.log(`Removed ${id} and ${length} ${length === 1 ? "grant" : "grants"}.`);
    });
}
