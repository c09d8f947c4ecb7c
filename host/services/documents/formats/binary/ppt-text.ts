import { listMarker, spell } from "../markdown/counting.ts";
import { inFont, type Marks } from "../markdown/marks.ts";
import { compose } from "../markdown/prose.ts";
import { type PptRecord, Type, within } from "./ppt-records.ts";

/** The bits of a style's mask, and the size of the field that each brings, in the order of the fields. */
// biome-ignore format: a table
const PARAGRAPH_FIELDS = [
  [0xf, 2], [0x80, 2], [0x10, 2], [0x40, 2], [0x20, 4], [0x800, 2], [0x1000, 2], [0x2000, 2], [0x4000, 2], [0x100, 2],
  [0x400, 2], [0x8000, 2], [0x100000, 2], [0x10000, 2], [0xe0000, 2], [0x200000, 2],
] as const;
// biome-ignore format: a table
const CHARACTER_FIELDS = [
  [0xffff, 2], [0x10000, 2], [0x200000, 2], [0x400000, 2], [0x800000, 2], [0x20000, 2], [0x40000, 4], [0x80000, 2],
] as const;
const Field = {
  BulletFlags: 0xf,
  Flags: 0xffff,
  TabStops: 0x100000,
  Font: 0x10000,
  SymbolFont: 0x800000,
  Position: 0x80000,
} as const;
/** How each scheme of numbering spells its first item. */
const NUMBER_SAMPLES = "aA11iiiIaaAA11II";
/** The kinds of text that have bullets unless they say otherwise. */
const BODY_TYPES = [1, 7, 8];

/** What a presentation's texts name by number. */
export interface Lookups {
  readonly fonts: readonly string[];
  readonly links: ReadonlyMap<number, string>;
}

interface Stretch {
  readonly end: number;
  readonly depth: number;
  readonly mask: number;
  readonly fields: ReadonlyMap<number, number>;
}

/** One shape's text, from the records that follow its TextHeaderAtom. */
export function pptText(records: readonly PptRecord[], { fonts, links }: Lookups): string {
  const data = (type: number): Buffer | undefined => records.find((record) => record.type === type)?.data;
  const text = data(Type.TextCharsAtom)?.toString("utf16le") ?? data(Type.TextBytesAtom)?.toString("latin1") ?? "";
  const { paragraphs, characters } = readStyles(data(Type.StyleTextPropAtom) ?? Buffer.alloc(0), text.length);
  const isBody = BODY_TYPES.includes(data(Type.TextHeaderAtom)?.readUInt32LE() ?? 0);
  const slideNumberAt = data(Type.SlideNumberMetaCharAtom)?.readUInt32LE();
  const linkAt: (string | undefined)[] = Array(text.length);
  for (const [index, record] of records.entries()) {
    if (record.type !== Type.TextInteractiveInfoAtom) continue;
    const id = within(records[index - 1], Type.InteractiveInfoAtom)[0]?.data.readUInt32LE(4) ?? -1;
    linkAt.fill(links.get(id), record.data.readUInt32LE(0), record.data.readUInt32LE(4));
  }
  const numberings = readNumberings(data(Type.StyleTextProp9Atom) ?? Buffer.alloc(0));
  const counts: number[] = [];
  return compose((prose) => {
    for (let at = 0, paragraph = 0, run = 0; at <= text.length; at++) {
      while ((paragraphs[paragraph]?.end ?? Infinity) <= at) paragraph++;
      while ((characters[run]?.end ?? Infinity) <= at) run++;
      const sign = text[at] ?? "\r";
      if (sign === "\r") {
        const { depth = 0, mask = 0, fields } = paragraphs[paragraph] ?? {};
        const hasBullet = mask & 1 ? (fields?.get(Field.BulletFlags) ?? 0) & 1 : isBody;
        // Four bits of a character's flags choose among the numberings.
        const numbering = hasBullet
          ? numberings[((characters[run]?.fields.get(Field.Flags) ?? 0) >> 10) & 15]
          : undefined;
        const count = numbering ? (counts[depth] ?? 0) + 1 : 0;
        counts.length = Math.min(depth, 9);
        counts[depth] = count;
        prose.endParagraph(
          hasBullet ? listMarker(depth, numbering && `${spell(numbering.start + count - 1, numbering.sample)}.`) : "",
        );
      } else if (at !== slideNumberAt) {
        const fields = characters[run]?.fields;
        const font = fonts[fields?.get(sign >= "\uf000" ? Field.SymbolFont : Field.Font) ?? -1];
        prose.write(sign === "\v" ? "\n" : inFont(sign, font), {
          script: scriptOf(fields?.get(Field.Position) ?? 0),
          link: linkAt[at],
        });
      }
    }
  });
}

/** Numbered lists came with a later version, which keeps three more masks and their fields for each style. */
function readNumberings(
  bytes: Buffer,
): ({ readonly start: number; readonly sample: string | undefined } | undefined)[] {
  const numberings = [];
  for (let at = 0; at + 12 <= bytes.length; ) {
    const mask = bytes.readUInt32LE(at);
    at += mask & 0x800000 ? 6 : 4;
    const isNumbered = mask & 0x2000000 && bytes.readUInt16LE(at) === 1;
    at += mask & 0x2000000 ? 2 : 0;
    const [scheme, start] = mask & 0x1000000 ? [bytes.readUInt16LE(at), bytes.readInt16LE(at + 2)] : [3, 1];
    numberings.push(isNumbered ? { start, sample: NUMBER_SAMPLES[scheme] } : undefined);
    at += mask & 0x1000000 ? 4 : 0;
    // Masks for characters and for language follow. Past any that has fields, the rest stay bullets.
    if (at + 8 > bytes.length || bytes.readBigUInt64LE(at) !== 0n) break;
    at += 8;
  }
  return numberings;
}

function scriptOf(position: number): Marks["script"] {
  return position > 0 ? "raised" : position < 0 ? "lowered" : "normal";
}

/** The styles of paragraphs, and then those of characters. Each list covers the text and one more character. */
function readStyles(bytes: Buffer, length: number): { paragraphs: Stretch[]; characters: Stretch[] } {
  let at = 0;
  function readList(layout: readonly (readonly [number, number])[], headSize: number): Stretch[] {
    const stretches: Stretch[] = [];
    for (let end = 0; end <= length && at + headSize <= bytes.length; ) {
      end += bytes.readUInt32LE(at);
      const [depth, mask] = [bytes.readUInt16LE(at + 4), bytes.readUInt32LE(at + headSize - 4)];
      const fields = new Map<number, number>();
      at += headSize;
      for (const [bits, size] of layout) {
        if (!(mask & bits) || at + size > bytes.length) continue;
        fields.set(bits, bytes.readInt16LE(at));
        at += size + (layout === PARAGRAPH_FIELDS && bits === Field.TabStops ? 4 * bytes.readUInt16LE(at) : 0);
      }
      stretches.push({ end, depth, mask, fields });
    }
    return stretches;
  }
  return { paragraphs: readList(PARAGRAPH_FIELDS, 10), characters: readList(CHARACTER_FIELDS, 8) };
}
