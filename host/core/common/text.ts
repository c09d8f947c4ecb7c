const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenientDecoder = new TextDecoder();

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Texts and bytes in one array. Each text is written in place, which spares a large one a copy. */
export function encodeAll(pieces: readonly (string | Uint8Array)[], bytesPerUnit: 1 | 3 = 1): Uint8Array {
  const roomFor = (piece: string | Uint8Array): number => piece.length * (typeof piece === "string" ? bytesPerUnit : 1);
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + roomFor(piece), 0));
  let size = 0;
  for (const [at, piece] of pieces.entries()) {
    if (typeof piece === "string") {
      const { read, written } = encoder.encodeInto(piece, whole.subarray(size, size + roomFor(piece)));
      size += written;
      // The first try has room for ASCII only.
      if (read < piece.length)
        return encodeAll([whole.subarray(0, size), piece.slice(read), ...pieces.slice(at + 1)], 3);
    } else {
      whole.set(piece, size);
      size += piece.length;
    }
  }
  return whole.subarray(0, size);
}

/** A surrogate that neither ends a pair nor begins one. `\p{Cs}` says the same, but takes four times as long. */
const HALF_A_PAIR = /[\uD800-\uDFFF](?<![\uD800-\uDBFF][\uDC00-\uDFFF])(?<![\uD800-\uDBFF](?=[\uDC00-\uDFFF]))/;

/** `String.isWellFormed`, which older browsers lack. */
export function isWellFormed(text: string): boolean {
  return !HALF_A_PAIR.test(text);
}

/** For bytes that must mean exactly one text. Throws a `TypeError` on invalid UTF-8, and keeps a BOM. */
export function decodeExact(bytes: Uint8Array): string {
  return strictDecoder.decode(bytes);
}

/** For files and replies. Drops a BOM. */
export function decodeText(bytes: Uint8Array): string {
  return lenientDecoder.decode(bytes);
}

export function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/\p{Cs}$/u, "")}…`;
}

/** Variation selectors can carry any data unseen. The one that asks for an emoji's colours is left alone. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{DI}](?<!\p{ExtPict}\uFE0F)/gu;

/** Spells out control, bidirectional and invisible characters, so that text cannot drive or fool a display. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** As `printable`, keeping line breaks. */
export function printableLines(text: string): string {
  return text.split(/\r?\n/).map(printable).join("\n");
}

/** Indented JSON that is safe to show, and still parses to the same value. */
export function printableJson(value: unknown): string {
  return printableLines(JSON.stringify(value, null, 2));
}
