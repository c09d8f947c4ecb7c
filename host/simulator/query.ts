// The `q` parameter of `files.list`.
import { grantsFor, grantsOn } from "./access.ts";
import { type DriveError, invalid } from "./errors.ts";
import { textOf } from "./formats.ts";
import type { Request } from "./method.ts";
import { atLeast, type Role, type StoredFile } from "./model.ts";

type Test = (file: StoredFile) => boolean;

export interface Query {
  readonly matches: Test;
  readonly hasFullText: boolean;
  /** The folders named in `'…' in parents`. */
  readonly parents: ReadonlySet<string>;
}

const TOKEN = /'(?:[^'\\]|\\['\\])*'|[\w.]+|[!<>]=|\S/g;
const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const MEMBER_ROLES: Record<string, Role> = { owners: "owner", writers: "writer", readers: "reader" };

export function parseQuery(request: Request, text: string): Query {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const parents = new Set<string>();
  let position = 0;

  function skip(word: string): boolean {
    return tokens[position]?.toLowerCase() === word && ++position > 0;
  }
  function next(): string {
    return tokens[position++] ?? "";
  }
  function readAny(): Test {
    const tests = [readAll()];
    while (skip("or")) tests.push(readAll());
    return (file) => tests.some((test) => test(file));
  }
  function readAll(): Test {
    const tests = [readOne()];
    while (skip("and")) tests.push(readOne());
    return (file) => tests.every((test) => test(file));
  }
  function readOne(): Test {
    if (skip("not")) {
      const test = readOne();
      return (file) => !test(file);
    }
    if (skip("(")) {
      const test = readAny();
      if (!skip(")")) throw badQuery();
      return test;
    }
    const first = next();
    if (skip("in")) return membership(request, unquote(first), next(), parents);
    if (first === "sharedWithMe" && !tokens[position]?.endsWith("=")) return comparison(request, first, "=", "true");
    return comparison(request, first, next(), next());
  }

  const matches = tokens.length === 0 ? (): boolean => true : readAny();
  if (position < tokens.length) throw badQuery();
  return { matches, parents, hasFullText: tokens.includes("fullText") };
}

function membership({ store, user }: Request, value: string, collection: string, parents: Set<string>): Test {
  if (collection === "parents") {
    const id = value === "root" ? store.root(user).id : value;
    parents.add(id);
    return (file) => file.parent === id;
  }
  const role = MEMBER_ROLES[collection];
  if (!role) throw badQuery();
  const address = value === "me" ? user : value;
  return (file) =>
    grantsOn(store, file).some(
      ({ permission }) => permission.emailAddress === address && atLeast(permission.role, role),
    );
}

function comparison(request: Request, term: string, operator: string, literal: string): Test {
  function equality(equal: Test): Test {
    if (operator !== "=" && operator !== "!=") throw badQuery();
    return (file) => equal(file) === (operator === "=");
  }
  function flag(isSet: Test): Test {
    if (!/^(true|false)$/i.test(literal)) throw badQuery();
    return equality((file) => String(isSet(file)) === literal.toLowerCase());
  }

  if (term === "trashed") return flag((file) => request.store.isTrashed(file));
  if (term === "starred") return flag((file) => file.starred);
  if (term === "sharedWithMe") {
    return flag(
      (file) => file.creator !== request.user && grantsFor(request, file).some((each) => each.source === file),
    );
  }
  const value = unquote(literal);
  const contains = operator === "contains";
  if (term === "modifiedTime" || term === "createdTime") return timeComparison(term, operator, value);
  if (term === "shortcutDetails.targetId") return equality((file) => file.target === value);
  if (term === "visibility") return equality((file) => visibilityOf(request, file) === value);
  if (term === "fullText" && contains) return (file) => hasWords(fullTextOf(file), value, false);
  if (term === "name" && contains) return (file) => hasWords(file.name, value, true);
  if (term === "name") return equality((file) => file.name.toLowerCase() === value.toLowerCase());
  if (term === "mimeType" && contains) return (file) => file.mimeType.includes(value);
  if (term === "mimeType") return equality((file) => file.mimeType === value);
  throw badQuery();
}

function timeComparison(term: "modifiedTime" | "createdTime", operator: string, value: string): Test {
  const time = Date.parse(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
  const signs = { "<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1] }[operator];
  if (!signs || !TIME.test(value) || Number.isNaN(time)) throw badQuery();
  return (file) => signs.includes(Math.sign(Date.parse(file[term]) - time));
}

function visibilityOf({ store }: Request, file: StoredFile): string {
  const permissions = grantsOn(store, file).map(({ permission }) => permission);
  const open = permissions.find(({ type }) => type === "anyone") ?? permissions.find(({ type }) => type === "domain");
  return open ? open.type + (open.allowFileDiscovery ? "CanFind" : "WithLink") : "limited";
}

function fullTextOf({ name, description, revisions }: StoredFile): string {
  const head = revisions.at(-1);
  return `${name} ${description ?? ""} ${head ? textOf(head) : ""}`;
}

/** Whether the text has each of the wanted words. Drive never matches the middle of a word. */
function hasWords(text: string, wanted: string, byPrefix: boolean): boolean {
  const words = wordsOf(text);
  return wordsOf(wanted).every((part) => words.some((word) => (byPrefix ? word.startsWith(part) : word === part)));
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function unquote(token: string): string {
  if (token.length < 2 || !token.startsWith("'")) throw badQuery();
  return token.slice(1, -1).replace(/\\(.)/g, "$1");
}

function badQuery(): DriveError {
  return invalid("Invalid Value: q");
}
