// The JSON of a boolean, and of most strings from a reply, lies ready to be copied.
import { Kind } from "./shape";
import { sourceSize, sourceStart } from "./short-strings";

/** "falsetrue" */
const BOOLEANS: usize = memory.data<u8>([0x66, 0x61, 0x6c, 0x73, 0x65, 0x74, 0x72, 0x75, 0x65]);

/** 0 if the value must be encoded. @inline */
export function readySize(kind: Kind, slot: usize): usize {
  if (kind === Kind.Bool) return load<bool>(slot) ? 4 : 5;
  return kind === Kind.String && load<usize>(slot) ? sourceSize(load<usize>(slot)) : 0;
}

/** @inline */
export function readyStart(kind: Kind, slot: usize): usize {
  return kind === Kind.Bool ? BOOLEANS + (load<bool>(slot) ? 5 : 0) : sourceStart(load<usize>(slot));
}

/** Returns the end of the copy. `memory.copy` is a call out of the module, which costs more than a few vectors. @inline */
export function copyShort(to: usize, from: usize, size: usize): usize {
  v128.store(to, v128.load(from));
  for (let done: usize = 16; done < size; done += 32) {
    v128.store(to + done, v128.load(from + done));
    v128.store(to + done, v128.load(from + done, 16), 16);
  }
  return to + size;
}
