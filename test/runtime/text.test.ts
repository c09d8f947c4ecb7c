import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeAll, isWellFormed } from "../../host/core/common/text.ts";

test("isWellFormed agrees with the language's own", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "я", "\uD83D", "\uDBFF", "\uDC00", "\uDE00"), maxLength: 5 });
  const property = fc.property(text, (given) => isWellFormed(given) === given.isWellFormed());
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("encodeAll gives what encoding each piece and joining them gives", () => {
  const piece = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.uint8Array());
  const property = fc.property(fc.array(piece), (pieces) => {
    expect(Buffer.from(encodeAll(pieces))).toEqual(Buffer.concat(pieces.map((each) => Buffer.from(each))));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
