import { HOST_INTERFACE } from "../../../core/sandbox/sandbox.ts";
import { Sections } from "./binary.ts";

export const WAITING_IMPORTS: readonly string[] = ["http-request", "tool-invoke"];

/** Lets a module be suspended while it waits for the host. Returns nothing if the module uses what Asyncify cannot follow. */
export async function asyncify(bytes: Uint8Array): Promise<Uint8Array | undefined> {
  const { default: binaryen } = await import("assemblyscript/binaryen");
  const { MutableGlobals, NontrappingFPToInt, SIMD128, BulkMemory, BulkMemoryOpt, SignExt, Multivalue } =
    binaryen.Features;
  // Custom sections go first, since one of them can turn features on.
  const module = binaryen.readBinary(new Sections(bytes).encode());
  try {
    module.setFeatures(
      MutableGlobals | NontrappingFPToInt | SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | Multivalue,
    );
    if (!module.validate()) return undefined;
    binaryen.setOptimizeLevel(2);
    binaryen.setShrinkLevel(0);
    binaryen.setPassArgument("asyncify-imports", WAITING_IMPORTS.map((name) => `${HOST_INTERFACE}.${name}`).join());
    module.runPasses(["asyncify"]);
    return module.emitBinary();
  } finally {
    module.dispose();
  }
}
