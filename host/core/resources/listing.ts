// Gives a confined guest a listing that holds only what lies inside, in full pages.
import { isJsonObject, type Json, type JsonObject, member } from "../common/json.ts";
import { decodeText, encodeText } from "../common/text.ts";
import { tryParseJson } from "../common/try-json.ts";
import type { Reply } from "../egress/egress.ts";
import { isSuccess, unreadable } from "../egress/reply.ts";
import type { Listing } from "../model/resource-format.ts";
import type { Confinement } from "./confinement.ts";
import { select } from "./selector.ts";

/** More would not fit in one URL. A larger tree is searched by going through all of the account's results. */
const MAX_SEARCHED_FOLDERS = 150;
const MAX_PAGES = 20;
const LEAST_PAGE_SIZE = 100;
/** The host's own page tokens: whether the query is narrowed, the items to skip, and the server's token. */
const CURSOR = /^in([01])\.(\d{1,4})\.(.*)$/s;

interface Cursor {
  readonly narrowed: boolean;
  readonly skip: number;
  readonly token: string;
}

interface Page<R> {
  readonly reply: R;
  readonly json: JsonObject;
  readonly next: string;
}

/** A reply outside 2xx, which goes to the guest as it is. */
class Refused<R> {
  constructor(readonly reply: R) {}
}

export class ConfinedListing<R extends Reply> {
  readonly #confinement: Confinement;
  readonly #listing: Listing;
  readonly #url: URL;
  readonly #get: (url: URL) => Promise<R>;
  readonly #wanted: number;

  constructor(confinement: Confinement, listing: Listing, url: URL, get: (url: URL) => Promise<R>) {
    this.#confinement = confinement;
    this.#listing = listing;
    this.#url = url;
    this.#get = get;
    this.#wanted = listing.size
      ? Math.max(1, Number(url.searchParams.get(listing.size.name)) || LEAST_PAGE_SIZE)
      : Infinity;
  }

  async read(): Promise<R> {
    try {
      const given = this.#url.searchParams.get(this.#listing.pages.token) ?? "";
      const [, narrowed, skip = "0", token = given] = CURSOR.exec(given) ?? [];
      const cursor = { narrowed: narrowed === "1", skip: Number(skip), token };
      if (given) return await this.#fill(cursor, cursor.narrowed ? await this.#narrowedQuery() : undefined);
      // Most queries name a folder or a word, so that one page holds all their results.
      const first = await this.#page("", undefined, false);
      const query = first.next ? await this.#narrowedQuery() : undefined;
      const page = query === undefined ? undefined : await this.#page("", query, false);
      // Drive can wrongly answer a search of several folders with nothing. The first page then still shows some.
      const missed = page && this.#itemsOf(page).length === 0 && !page.next && (await this.#inside(first)).length > 0;
      return await (page && !missed
        ? this.#fill({ ...cursor, narrowed: true }, query, page)
        : this.#fill(cursor, undefined, first));
    } catch (error) {
      if (error instanceof Refused) return error.reply;
      throw error;
    }
  }

  /** Reads on until the page is full. It looks one item ahead, so that a token does not tell of matches outside. */
  async #fill(start: Cursor, query: string | undefined, first?: Page<R>): Promise<R> {
    const items: Json[] = [];
    let { skip, token } = start;
    for (let count = 1; ; count++) {
      const page = (count === 1 && first) || (await this.#page(token, query, query === undefined && token !== ""));
      const found = (await this.#inside(page)).slice(skip);
      const room = this.#wanted - items.length;
      items.push(...found.slice(0, room));
      const cursor = (skipped: number, at: string): string => `in${Number(query !== undefined)}.${skipped}.${at}`;
      if (found.length > room) return this.#reply(page, items, cursor(skip + room, token));
      const isEnough = count >= MAX_PAGES || (this.#wanted === Infinity && items.length > 0);
      if (!page.next || isEnough) return this.#reply(page, items, page.next && cursor(0, page.next));
      [skip, token] = [0, page.next];
    }
  }

  /** A page's size follows from its query and token alone, so that a cursor finds the same page again. */
  async #page(token: string, query: string | undefined, isScan: boolean): Promise<Page<R>> {
    const { pages, size, search } = this.#listing;
    const url = new URL(this.#url);
    url.searchParams.delete(pages.token);
    if (token) url.searchParams.set(pages.token, token);
    if (size)
      url.searchParams.set(
        size.name,
        `${Math.min(size.max, isScan ? size.max : Math.max(LEAST_PAGE_SIZE, this.#wanted + 1))}`,
      );
    if (search && query !== undefined) url.searchParams.set(search.name, query);
    const reply = await this.#get(url);
    if (!isSuccess(reply.status)) throw new Refused(reply);
    const json = tryParseJson(decodeText(reply.body));
    if (!isJsonObject(json)) throw unreadable("a listing with something that is not JSON");
    return { reply, json, next: String(member(json, pages.next) ?? "") };
  }

  #itemsOf({ json }: Page<R>): JsonObject[] {
    const items = member(json, this.#listing.items);
    return Array.isArray(items) ? items.filter(isJsonObject) : [];
  }

  async #inside(page: Page<R>): Promise<JsonObject[]> {
    const { id, parents } = this.#listing;
    const items = this.#itemsOf(page);
    const holds = await Promise.all(
      items.map((item) => this.#confinement.holdsItem(select(id, item)[0], select(parents, item))),
    );
    return items.filter((_, at) => holds[at]);
  }

  #reply({ reply, json }: Page<R>, items: Json[], next: string): R {
    const body = { ...json, [this.#listing.items]: items, [this.#listing.pages.next]: next || undefined };
    return { ...reply, body: encodeText(JSON.stringify(body)) };
  }

  /** The guest's query, held to every folder inside. This only spares pages: the filter is what confines. */
  async #narrowedQuery(): Promise<string | undefined> {
    const { search } = this.#listing;
    const folders = search && (await this.#folders());
    if (!folders) return undefined;
    const clauses = [
      this.#url.searchParams.get(search.name),
      folders.map((id) => search.inFolder.replace("{id}", id)).join(search.or),
    ];
    return clauses.flatMap((clause) => (clause ? `(${clause})` : [])).join(search.and);
  }

  /** Undefined if there are too many, or they cannot be listed. */
  async #folders(): Promise<string[] | undefined> {
    const { ancestors, within } = this.#confinement;
    const all = new Set(within.at(-1));
    for (let level = [...all]; level.length > 0; ) {
      const found = await ancestors.ifKnown(Promise.all(level.map((id) => ancestors.resource(id).facts("subfolders"))));
      if (!found) return undefined;
      level = found
        .flat()
        .map(String)
        .filter((id) => !all.has(id));
      for (const id of level) all.add(id);
      if (all.size > MAX_SEARCHED_FOLDERS) return undefined;
    }
    return [...all].sort();
  }
}
