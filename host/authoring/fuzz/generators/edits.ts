// Small changes to a good value. Most of it stays valid, so a case gets as far as the part that was changed.
import fc from "fast-check";
import { isJsonObject, type Json } from "../../../core/common/json.ts";
import { choose } from "../case.ts";
import { likelyWords, type Vocabulary } from "../learning/vocabulary.ts";
import { placesIn, withValueAt } from "../tree.ts";
import { anyNumber, anyPick, anyText, anyValue } from "./values.ts";

type Change = (old: Json) => Json | undefined;
export type Edit = (whole: Json) => Json;

const JSON_PIECES = [...'{}[]",:\\ 0-.e\0\n', "null", "\\u", "\\ud800", '"action":"x",', '"\\u0061ction":1,', "1e999"];

/** Keeps the type at a place, changes it, removes the place or adds a member. */
export function edits(vocabulary: Vocabulary): fc.Arbitrary<Edit> {
  const sameType = fc.tuple(anyPick, anyText, anyNumber).map(([pick, text, number]): Change => {
    return (old) => {
      if (typeof old === "string") return pick % 3 === 0 ? text : choose(likelyWords(vocabulary, old), pick >> 2);
      if (Array.isArray(old)) return Array.from({ length: pick % 4 }, () => old).flat(1);
      return typeof old === "number" ? number : typeof old === "boolean" ? !old : {};
    };
  });
  const name = fc.constantFrom("action", "Action", "__proto__", "constructor", "", ...vocabulary.words.slice(0, 20));
  const added = fc.tuple(name, anyValue).map(([key, value]): Change => {
    return (old) => (isJsonObject(old) ? { ...old, [key]: value } : [old]);
  });
  const replaced = anyValue.map((value): Change => {
    return () => value;
  });
  const change = fc.oneof(
    { weight: 2, arbitrary: fc.constant<Change>(() => undefined) },
    { weight: 6, arbitrary: sameType },
    { weight: 1, arbitrary: replaced },
    { weight: 1, arbitrary: added },
  );
  return fc.tuple(anyPick, change).map(([pick, apply]) => (whole) => {
    const { path, value } = choose(placesIn(whole), pick);
    return withValueAt(whole, path, apply(value));
  });
}

/** Turns the text of good parameters into text that no host would pass on. */
export const manglings: fc.Arbitrary<(text: string) => string> = fc.oneof(
  fc
    .array(fc.tuple(anyPick, fc.nat(3), fc.oneof(fc.constantFrom("", ...JSON_PIECES), anyText)), { maxLength: 3 })
    .map((splices) => (good: string) => {
      return splices.reduce((text, [pick, cut, inserted]) => {
        const at = pick % (text.length + 1);
        return text.slice(0, at) + inserted + text.slice(at + cut);
      }, good);
    }),
  anyPick.map((pick) => (good: string) => good.slice(0, pick % good.length)),
  fc.constantFrom(...JSON_PIECES, "[".repeat(50_000)).map((piece) => (good: string) => `{${piece}${good.slice(1)}`),
  fc.uint8Array().map((bytes) => () => Buffer.from(bytes).toString("latin1")),
);
