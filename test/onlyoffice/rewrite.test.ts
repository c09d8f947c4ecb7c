// Whatever the old text and the answer, a rewrite's edits give exactly the answer, or it is refused whole.
import fc from "fast-check";
import { expect, test } from "vitest";
import { OBJECT, wholeSlice } from "../../host/frontends/onlyoffice/document.ts";
import { planRewrite } from "../../host/frontends/onlyoffice/services/rewrite/edits.ts";
import { Passage } from "../../host/frontends/onlyoffice/services/rewrite/passage.ts";

const words = fc.array(fc.constantFrom("one", "two", "three", "😀", "你好", "a<p1>b", "&lt;", "."), {
  minLength: 1,
  maxLength: 3,
});
const span = fc.tuple(words, fc.constantFrom("plain", "plain", "bold", "link", "object"));
const passages = fc.array(fc.tuple(words, fc.array(span, { maxLength: 4 })), { minLength: 1, maxLength: 4 }).map(
  (paragraphs) =>
    new Passage(
      paragraphs.map(([first, rest]) => {
        const spans = rest.flatMap(([text, style], link) => [
          { text: " ", style: "plain" },
          style === "object"
            ? { text: OBJECT, style, label: "" }
            : { text: text.join(" "), style, ...(style === "link" && { link }) },
        ]);
        return wholeSlice({ container: "", spans: [{ text: first.join(" "), style: "plain" }, ...spans] });
      }),
    ),
);
const SEEDED = { seed: 1, numRuns: 300 };

test("a text that comes back as it was read is not edited", () => {
  fc.assert(
    fc.property(passages, (passage) => {
      expect(planRewrite(passage, passage.marked, true).paragraphs.flatMap(({ edits }) => edits)).toEqual([]);
    }),
    SEEDED,
  );
});

test("the edits give the answer, and remove no object", () => {
  let fitted = 0;
  const answers = fc.tuple(passages, fc.infiniteStream(fc.nat(9)), fc.boolean());
  fc.assert(
    fc.property(answers, ([passage, dice, tagged]) => {
      const alter = (word: string): string => ["", "new", `${word}\nmore`][dice.next().value] ?? word;
      const altered = (tagged ? passage.marked : passage.plain).replace(/one|two|three/g, alter);
      const answer = dice.next().value < 3 ? altered.replace(/<\/p\d>\n<p\d>|\n/, " ") : altered;
      let plan;
      try {
        plan = planRewrite(passage, answer, tagged);
      } catch (error) {
        return void expect(error.code).toBe("answer_does_not_fit");
      }
      fitted++;
      const result = plan.paragraphs
        .map(({ text, joinsPrevious }, at) => (at === 0 || joinsPrevious ? text : `\n${text}`))
        .join("");
      const objectsIn = (text: string): number => text.split(OBJECT).length;
      expect(result.replaceAll(OBJECT, "")).toBe(plan.text);
      expect(objectsIn(result)).toBe(
        objectsIn(
          passage.characters
            .flat()
            .map(({ char }) => char)
            .join(""),
        ),
      );
    }),
    SEEDED,
  );
  expect(fitted).toBeGreaterThan(SEEDED.numRuns / 2);
});
