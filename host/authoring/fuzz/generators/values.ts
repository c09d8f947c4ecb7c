// Values that programs often get wrong.
import fc from "fast-check";
import type { Json } from "../../../core/common/json.ts";

const AWKWARD_TEXTS = [
  ...["", " ", "0", "-1", "null", "a", "x\\", '"', "'", "\\u0000", "\0", "\r\n", "\t", "\u2028", "\uFEFF", "\uFFFD"],
  ...["é", "日本語", "😀", "İ", "ß", "..", "../a", "a/b", "a?b=c&d#e", "a:b;c", "%", "%2e", "+", "{a}", "*", "--", ","],
  ...["99999999999999999999", "2024-02-30", "2024-01-02T03:04:05Z", "a@example.com", "https://example.com/a"],
];
const AWKWARD_NUMBERS = [0, 1, -1, 0.5, 255, 2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 2 ** 53 - 1, 1e-7, 1e300];

export const anyText: fc.Arbitrary<string> = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...AWKWARD_TEXTS) },
  { weight: 4, arbitrary: fc.string() },
  { weight: 3, arbitrary: fc.string({ unit: "binary" }) },
  {
    weight: 2,
    arbitrary: fc.array(fc.constantFrom(...AWKWARD_TEXTS), { maxLength: 4 }).map((parts) => parts.join("")),
  },
  {
    weight: 1,
    arbitrary: fc.tuple(fc.constantFrom(...AWKWARD_TEXTS), fc.nat(1100)).map(([text, times]) => text.repeat(times)),
  },
);

export const anyNumber: fc.Arbitrary<number> = fc.oneof(fc.constantFrom(...AWKWARD_NUMBERS), fc.integer());

export const anyValue: fc.Arbitrary<Json> = fc.oneof(
  fc.constantFrom<Json>(null, true, false, [], {}, [null], [[]], [{}], { "": {} }),
  anyNumber,
  anyText,
);

/** A number with which to choose from a list that is not known yet. Spread evenly, where `fc.nat` favours its ends. */
export const anyPick: fc.Arbitrary<number> = fc.noBias(fc.nat(1_000_000));

/** Gives a value one time in `times`, and otherwise undefined, which is what it shrinks to. */
export function rarely<T>(times: number, arbitrary: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> {
  return fc.oneof(
    { withCrossShrink: true },
    { weight: times - 1, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary },
  );
}
