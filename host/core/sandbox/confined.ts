// What `node/prepare/confine.ts` adds to a core module, and how a host connects to it.
import { decodeText } from "../common/text.ts";

/** Raise it whenever preparation changes what it writes: stored modules of another version are prepared again. */
export const PREPARATION_VERSION = 3;

export const PAGE_BYTES = 65_536;

/** The custom section that holds a `Confinement` as JSON. */
export const CONFINEMENT_SECTION = "toolcell:confinement";

export interface Confinement {
  readonly version: number;
  /** The memory that instantiating the module allocates. */
  readonly pages: number;
}

export interface ConfinedExports {
  readonly "toolcell:hooks": WebAssembly.Table;
  readonly "toolcell:memory": WebAssembly.Memory;
  /** What `memory.size` answers in a pooled module. */
  readonly "toolcell:pages": WebAssembly.Global;
  /** The start function, which instantiation no longer runs. */
  readonly "toolcell:start"?: () => void;
  /** Gives every global its initial value. */
  readonly "toolcell:reset": () => void;
}

/** Either may throw to stop the guest, which has no instruction that catches. */
interface Hooks {
  /** Called after about a millisecond of work at most. */
  tick(): void;
  /** Stands in for `memory.grow`. */
  grow(pages: number): number;
}

export const HOOK_SLOTS = { tick: 0, grow: 1 } as const;

// A table holds only WebAssembly functions, so each hook passes through this module:
// (module (func (export "f") (import "" "f") (param i32) (result i32)))
// biome-ignore format: one section a line
const ADAPTER = new WebAssembly.Module(Uint8Array.of(
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
  1, 6, 1, 0x60, 1, 0x7f, 1, 0x7f,
  2, 6, 1, 0, 1, 0x66, 0, 0,
  7, 5, 1, 1, 0x66, 0, 0,
));

export function attachHooks(exports: ConfinedExports, hooks: Hooks): void {
  const attach = (slot: number, f: (value: number) => unknown): void =>
    exports["toolcell:hooks"].set(slot, new WebAssembly.Instance(ADAPTER, { "": { f } }).exports.f);
  attach(HOOK_SLOTS.tick, () => hooks.tick());
  attach(HOOK_SLOTS.grow, (pages) => hooks.grow(pages >>> 0));
}

/** Throws unless this version of the host has confined the module. */
export function confinementOf(module: WebAssembly.Module): Confinement {
  const [section] = WebAssembly.Module.customSections(module, CONFINEMENT_SECTION);
  const confinement: Confinement | undefined = section && JSON.parse(decodeText(new Uint8Array(section)));
  if (confinement?.version !== PREPARATION_VERSION) throw new Error("it was not prepared by this version of Toolcell.");
  return confinement;
}

/** Like the instruction, answers -1 past the maximum that the module itself declares. */
export function growMemory(memory: WebAssembly.Memory, pages: number): number {
  try {
    return memory.grow(pages);
  } catch {
    return -1;
  }
}
