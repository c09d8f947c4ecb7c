import { messageOf } from "../common/failure.ts";
import { isJsonObject, type Json } from "../common/json.ts";
import { parseUnambiguous } from "../common/strict-json.ts";
import { encodeText } from "../common/text.ts";
import { quoted } from "../egress/refusal.ts";
import type { BodyRule, Rule } from "../model/definition.ts";
import type { Bindings } from "./bindings.ts";
import { parseFields } from "./fields.ts";
import { extendParts, type Part, parseMultipart } from "./multipart.ts";
import { compileMembers, compileRule, type MembersMatcher, matchInOrder } from "./rule.ts";

interface BodyMatcher {
  /** What is wrong with a body, if anything. The type is checked too: it decides how a server reads the bytes. */
  fault(type: string | undefined, text: string, bindings: Bindings): string | undefined;
  mayBeAbsent(bindings: Bindings): boolean;
  /** A body that has no fault, with the withheld arguments written into it. Undefined if it takes none. */
  fill?(content: Content, bindings: Bindings): Content | undefined;
}

interface Content {
  readonly type: string | undefined;
  readonly body: Uint8Array | undefined;
}

const JSON_TYPE = /^application\/(?:[\w.-]+\+)?json(?:; ?charset=utf-8)?$/i;
const FORM_TYPE = /^application\/x-www-form-urlencoded(?:; ?charset=utf-8)?$/i;
const WRONG_TYPE = "its body has another content type";
const CHARACTERS_PER_STEP = 4;

/** A body may hold bytes that are not text where its rule is `*`. A BOM must stay, to be compared. */
export const bodyDecoder: TextDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function compileBody(rule: BodyRule): BodyMatcher {
  const matcher = compileKind(rule);
  return {
    ...matcher,
    fault: (type, text, bindings) => {
      // Each route, and each rule for a part, reads the text anew.
      bindings.spend(text.length / CHARACTERS_PER_STEP);
      return matcher.fault(type, text, bindings);
    },
  };
}

function compileKind(rule: BodyRule): BodyMatcher {
  if (rule.json !== undefined) return compileJson(rule.json);
  if (rule.parts) return compileParts(rule.parts);
  if (rule.form) {
    const { firstFault, mayBeAbsent } = compileMembers(rule.form, "text");
    return {
      mayBeAbsent,
      fault: (type, text, bindings) => {
        if (!FORM_TYPE.test(type ?? "")) return WRONG_TYPE;
        const fields = parseFields(text);
        return fields ? faultIn("form field", firstFault(fields, bindings)) : "its form is ambiguous";
      },
    };
  }
  if (rule.text === undefined) return { fault: () => "it may have no body", mayBeAbsent: () => true };
  return compileText(rule.text);
}

function compileText(rule: Rule): BodyMatcher {
  const matcher = compileRule(rule, "text");
  const accepts = (text: string, bindings: Bindings): boolean =>
    (text === "" && bindings.withheldFor(rule) !== undefined) || matcher.accepts(text, bindings);
  return {
    mayBeAbsent: (bindings) => matcher.mayBeAbsent(bindings) || accepts("", bindings),
    fault: (_type, text, bindings) => (accepts(text, bindings) ? undefined : "its body is not the approved text"),
    fill: ({ type }, bindings) => {
      const text = bindings.withheldFor(rule);
      return text ? { type, body: encodeText(text) } : undefined;
    },
  };
}

export function faultIn(place: string, name: string | undefined): string | undefined {
  return name === undefined ? undefined : `its ${place} ${quoted(name)} is not as approved`;
}

function compileJson(rule: Json): BodyMatcher {
  const matcher = compileRule(rule, "json");
  const { firstFault } = matcher as Partial<MembersMatcher>;
  return {
    mayBeAbsent: matcher.mayBeAbsent,
    fault: (type, text, bindings) => {
      if (!JSON_TYPE.test(type ?? "")) return WRONG_TYPE;
      let value: Json;
      try {
        value = parseUnambiguous(text);
      } catch (error) {
        return `its body is not plain JSON (${messageOf(error)})`;
      }
      if (firstFault && isJsonObject(value)) return faultIn("body member", firstFault(value, bindings));
      return matcher.accepts(value, bindings) ? undefined : "its body is not as approved";
    },
  };
}

function compileParts(rules: NonNullable<BodyRule["parts"]>): BodyMatcher {
  const matchers = rules.map((rule) => {
    const body = compileBody(rule);
    const type = compileRule(rule.type ?? "*", "text");
    return {
      text: rule.text,
      // An empty text is still a part.
      mayBeAbsent: rule.text === undefined ? body.mayBeAbsent : compileRule(rule.text, "text").mayBeAbsent,
      accepts: (part: Part, bindings: Bindings): boolean =>
        part.name === rule.name &&
        (part.type === undefined ? type.mayBeAbsent(bindings) : type.accepts(part.type, bindings)) &&
        body.fault(part.type, part.text, bindings) === undefined,
    };
  });
  return {
    mayBeAbsent: (bindings) => matchers.every((matcher) => matcher.mayBeAbsent(bindings)),
    fault: (type, text, bindings) => {
      const parts = parseMultipart(type ?? "", text);
      if (!parts) return "its body is not plain multipart";
      const approved = matchInOrder(matchers, parts, bindings, (matcher, part) => matcher.accepts(part, bindings));
      return approved ? undefined : "a part of its body is not as approved";
    },
    fill: ({ type = "", body }, bindings) => {
      if (!body || !rules.some((rule) => bindings.withheldFor(rule.text))) return undefined;
      const texts: string[] = [];
      matchInOrder(matchers, parseMultipart(type, bodyDecoder.decode(body)) ?? [], bindings, (matcher, part) => {
        if (!matcher.accepts(part, bindings)) return false;
        texts.push(part.text === "" ? (bindings.withheldFor(matcher.text) ?? "") : "");
        return true;
      });
      return extendParts(type, body, texts);
    },
  };
}
