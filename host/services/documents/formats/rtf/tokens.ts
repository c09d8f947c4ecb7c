import { MAX_XML_DEPTH, tooLarge } from "../../limits.ts";

/** A control word such as `\fs24`, or a sign such as `\~`. */
export interface Control {
  readonly word: string;
  readonly value: number | undefined;
}

/** What stands between two braces. Text is in Latin-1 here: only its font tells its encoding. */
export type Group = (Group | Control | string)[];

const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)|[\r\n]+/sy;

export function parseRtf(bytes: Buffer): Group {
  const source = bytes.toString("latin1");
  const top: Group = [];
  const open = [top];
  const token = new RegExp(TOKEN);
  for (let match = token.exec(source); match; match = token.exec(source)) {
    const [, word, value, hex, sign, brace, plain] = match;
    const group = open.at(-1) as Group;
    const text =
      plain ?? (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : sign && /[\\{}]/.test(sign) ? sign : "");
    if (text) group.push(typeof group.at(-1) === "string" ? (group.pop() as string) + text : text);
    else if (word === "bin") token.lastIndex += Math.max(Number(value ?? 0), 0);
    else if (word ?? sign)
      group.push({ word: (word ?? sign) as string, value: value === undefined ? undefined : Number(value) });
    else if (brace === "}" && open.length > 1) open.pop();
    else if (brace === "{") {
      const inner: Group = [];
      group.push(inner);
      if (open.push(inner) > MAX_XML_DEPTH) throw tooLarge(`it is nested over ${MAX_XML_DEPTH} deep`);
    }
  }
  return top;
}

export function controlsOf(group: Group): Control[] {
  return group.filter((each): each is Control => typeof each !== "string" && !Array.isArray(each));
}

/** The word that says what a group is for. `\*` before it lets a reader pass over a group that it does not know. */
export function purposeOf(group: Group): { readonly name: string; readonly isOptional: boolean } {
  const [first, second] = group
    .slice(0, 2)
    .map((each) => (typeof each === "string" || Array.isArray(each) ? "" : each.word));
  return first === "*" ? { name: second ?? "", isOptional: true } : { name: first ?? "", isOptional: false };
}

/** The outermost groups for that purpose, at any depth. */
export function groupsFor(parent: Group, name: string): Group[] {
  return parent.flatMap((each) =>
    !Array.isArray(each) ? [] : purposeOf(each).name === name ? [each] : groupsFor(each, name),
  );
}
