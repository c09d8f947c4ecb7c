import { parse, print } from "@bytecodealliance/jco-transpile/wasm-tools";
import { expect, test } from "vitest";
import { Reader, SECTION, Sections } from "../../host/node/sandbox/prepare/binary.ts";
import { instruction } from "../../host/node/sandbox/prepare/instructions.ts";

const PREFIXES = [[], [0xfc], [0xfd]];

// An instruction that is misread could hide a loop from the meter.
test("every known opcode has the length that wasm-tools reads", async () => {
  let compared = 0;
  for (const prefix of PREFIXES) {
    for (let op = 0; op < (prefix.length > 0 ? 256 : 0xfc); op++) {
      // Each byte 1 after the opcode is an immediate, or else a `nop`.
      const opcode = prefix.length > 0 ? [...prefix, (op & 0x7f) | 0x80, op >> 7] : [op];
      const code = Uint8Array.of(...opcode, ...Array(20).fill(1));
      const reader = new Reader(code);
      try {
        instruction(reader);
      } catch {
        continue;
      }
      const sections = new Sections(await parse("(module (func))"));
      const opens = prefix.length === 0 && op >= 2 && op <= 4;
      const body = [0, ...code, ...(opens ? [0x0b] : []), 0x0b];
      sections.write(SECTION.code, [[body.length, ...body]]);
      const text = await print(sections.encode()).catch(() => undefined);
      if (text === undefined || (prefix.length === 0 && op === 1)) continue;
      expect(text.match(/\bnop\b/g)?.length, `opcode ${opcode}`).toBe(code.length - reader.offset);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(420);
});
