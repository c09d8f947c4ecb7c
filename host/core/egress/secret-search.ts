// Finds secrets in the ways that servers write them back: plain, in base64, percent-encoded and JSON-escaped.
import { concatBytes, toByteString } from "../common/bytes.ts";
import { decodeText, encodeText } from "../common/text.ts";

/** A percent or JSON escape that could stand for a character of a secret. */
const ESCAPE = /%[2-9a-f][0-9a-f]|\\u00[2-9a-f][0-9a-f]|\\[/"\\]/gi;
const ESCAPE_CHARACTERS = "%\\uU0123456789abcdefABCDEF";
/** Enough for JSON inside JSON inside a URL. */
const ESCAPE_LAYERS = 3;
/** Stands for every character beyond ASCII. */
const NOT_ASCII = 128;

export type Span = readonly [start: number, end: number];

export class SecretSearch {
  readonly #spellings: readonly string[];
  readonly #shortest: number;
  /** 1 for each character that some way of writing the secret holds. */
  readonly #alphabet = new Uint8Array(NOT_ASCII + 1);

  constructor(secret: string) {
    const raw = toByteString(encodeText(secret));
    const base64 = [0, 1, 2].map((offset) => base64Core(raw, offset));
    const urlSafe = base64.map((text) => text.replaceAll("+", "-").replaceAll("/", "_"));
    this.#spellings = [...new Set([secret, raw, raw.replaceAll(" ", "+"), ...base64, ...urlSafe])];
    this.#shortest = secret.length;
    for (const character of this.#spellings.join("") + ESCAPE_CHARACTERS) {
      this.#alphabet[Math.min(character.charCodeAt(0), NOT_ASCII)] = 1;
    }
  }

  spansIn(text: string): Span[] {
    return findSpans(text, this.#spellings, ESCAPE_LAYERS);
  }

  /** Searches only the runs that could hold it, so most of a large reply is never read or decoded. */
  isIn(content: string | Uint8Array): boolean {
    const runs = this.#longRuns(content);
    if (runs.length === 0) return false;
    // Each keeps the character after it, which parts it from the next.
    const text =
      typeof content === "string"
        ? runs.map(([start, end]) => content.slice(start, end + 1)).join("")
        : decodeText(concatBytes(runs.map(([start, end]) => content.subarray(start, end + 1))));
    return this.spansIn(text).length > 0;
  }

  /** The runs of the alphabet that are as long as the secret. Each is tried from its far end, to skip ahead. */
  #longRuns(content: string | Uint8Array): Span[] {
    const alphabet = this.#alphabet;
    const runs: Span[] = [];
    for (let start = 0, end = this.#shortest; end <= content.length; end = start + this.#shortest) {
      let at = end - 1;
      while (at >= start && fits(alphabet, content, at)) at--;
      if (at < start) {
        for (at = end; at < content.length && fits(alphabet, content, at); ) at++;
        runs.push([start, at]);
      }
      start = at + 1;
    }
    return runs;
  }
}

function fits(alphabet: Uint8Array, content: string | Uint8Array, at: number): boolean {
  const code = typeof content === "string" ? content.charCodeAt(at) : (content[at] as number);
  return alphabet[Math.min(code, NOT_ASCII)] === 1;
}

/** The base64 characters that depend on the secret alone, when it starts `offset` bytes into a group of three. */
function base64Core(raw: string, offset: number): string {
  const bits = (offset + raw.length) * 8;
  return btoa("\0".repeat(offset) + raw).slice(Math.ceil((offset * 8) / 6), Math.floor(bits / 6));
}

function findSpans(text: string, spellings: readonly string[], layers: number): Span[] {
  const spans: Span[] = [];
  for (const spelling of spellings) {
    for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + spelling.length)) {
      spans.push([at, at + spelling.length]);
    }
  }
  if (layers === 0 || !(text.includes("%") || text.includes("\\"))) return spans;
  const unescaped = text.replace(ESCAPE, unescapeOne);
  if (unescaped.length === text.length) return spans;
  const inner = findSpans(unescaped, spellings, layers - 1);
  if (inner.length === 0) return spans;
  const offsets = escapedOffsets(text, unescaped.length);
  return spans.concat(inner.map(([start, end]) => [offsets[start] as number, offsets[end] as number]));
}

function unescapeOne(sequence: string): string {
  return sequence.length === 2 ? sequence.slice(1) : String.fromCharCode(Number.parseInt(sequence.slice(-2), 16));
}

/** For each position in the unescaped text, where it lies in `text`. */
function escapedOffsets(text: string, unescapedLength: number): Uint32Array {
  const offsets = new Uint32Array(unescapedLength + 1);
  let position = 0;
  let at = 0;
  for (const match of text.matchAll(ESCAPE)) {
    while (at <= match.index) offsets[position++] = at++;
    at = match.index + match[0].length;
  }
  while (position <= unescapedLength) offsets[position++] = at++;
  return offsets;
}
