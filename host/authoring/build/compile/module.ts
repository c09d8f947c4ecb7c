import { type Compilation, compileToText } from "./asc.ts";
import { DEBUG_EXPORTS, withoutDebugExports } from "./call-sites.ts";
import { lowerFailures } from "./lower.ts";
import { checkCompiled, checkGivenNames } from "./misuse.ts";
import { bytesOf } from "./text.ts";

/** Two unused words and the class id of a string, in hex. */
const STRING_HEADER = "000000000000000002000000";

/** Compiles, lowers and optimises. `link` may change the module's text last of all. */
export async function compileModule(
  compilation: Compilation,
  entry: string,
  link: (text: string) => string,
): Promise<Uint8Array> {
  const { sources, model } = compilation;
  checkGivenNames(sources, model);
  const compiled = await compileToText(compilation, entry + (compilation.debug ? DEBUG_EXPORTS : ""));
  checkCompiled(sources, model, compiled);
  const text = lowerFailures(withoutDebugExports(compiled));
  const { binaryen } = compilation.toolchain;
  const { MutableGlobals, SignExt, NontrappingFPToInt, BulkMemory, BulkMemoryOpt, SIMD128 } = binaryen.Features;
  const module = binaryen.parseText(link(withoutBlockSizes(text)));
  try {
    module.setFeatures(MutableGlobals | SignExt | NontrappingFPToInt | BulkMemory | BulkMemoryOpt | SIMD128);
    binaryen.setOptimizeLevel(compilation.debug ? 1 : 3);
    binaryen.setShrinkLevel(0);
    binaryen.setDebugInfo(compilation.debug);
    // asconfig.json leaves the first 1024 bytes unused, which lets small additions fold into loads.
    binaryen.setLowMemoryUnused(true);
    binaryen.setZeroFilledMemory(true);
    module.optimize();
    return module.emitBinary();
  } finally {
    module.dispose();
  }
}

/**
 * A string constant starts with the size of its block. Only a reallocation reads that, and no constant gets one.
 * As zeros it takes no room, which saves a data segment for each string.
 */
function withoutBlockSizes(text: string): string {
  return text.replace(/^( \(data \S+ \(i32\.const \d+\) ")(.*)(?="\)$)/gm, (segment, head: string, content: string) => {
    const bytes = bytesOf(content);
    const isString = bytes.toString("hex", 4, 16) === STRING_HEADER && bytes.readUInt32LE() === bytes.length - 4;
    return isString ? head + bytes.fill(0, 0, 4).toString("hex").replace(/../g, "\\$&") : segment;
  });
}
