// The requests of a Doc's batch.
import { z } from "zod";
import { invalid } from "../../errors.ts";
import { count, type Kind, kind, object, updated } from "../request.ts";
import {
  changeParagraphs,
  containsText,
  deleteText,
  insertText,
  paragraphEnd,
  replaceAll,
  restyle,
  splice,
  type Unit,
} from "../text.ts";
import { allTabs, mark, newline, type Tab, tableUnits } from "./model.ts";

export interface Draft {
  readonly tabs: Tab[];
  /** Insertions and deletions are only suggested. */
  readonly suggests: boolean;
}

const segment = z.strictObject({ segmentId: z.string().optional(), tabId: z.string().optional() });
const range = segment.extend({ startIndex: count, endIndex: count });
const place = { location: segment.extend({ index: count }).optional(), endOfSegmentLocation: segment.optional() };
const fields = z.string().min(1);

/** No `tabId` means the first tab. */
function tabOf({ tabs }: Draft, tabId: string | undefined): Tab {
  const tab = allTabs(tabs).find(({ id }) => !tabId || id === tabId);
  if (!tab) throw invalid(`The tab with ID ${tabId} was not found.`);
  return tab;
}

function unitsAt(draft: Draft, { tabId, segmentId = "" }: z.infer<typeof segment>): Unit[] {
  const units = tabOf(draft, tabId).segments[segmentId];
  if (!units) throw invalid(`Segment with ID ${segmentId} was not found.`);
  return units;
}

function rangeOf(draft: Draft, given: z.infer<typeof range>): [units: Unit[], start: number, end: number] {
  const units = unitsAt(draft, given);
  if (given.startIndex >= given.endIndex) throw invalid("The range should not be empty.");
  if (given.endIndex > units.length) throw pastEnd(given.endIndex - 1, units);
  return [units, given.startIndex, given.endIndex];
}

function placeOf(draft: Draft, given: z.infer<z.ZodObject<typeof place>>): [units: Unit[], index: number] {
  const where = given.location ?? given.endOfSegmentLocation;
  if (!where) throw invalid("A location must be given.");
  const units = unitsAt(draft, where);
  const index = given.location?.index ?? units.length - 1;
  if (index >= units.length) throw pastEnd(index, units);
  return [units, index];
}

function pastEnd(index: number, units: readonly Unit[]): Error {
  return invalid(`Index ${index} must be less than the end index of the referenced segment, ${units.length}.`);
}

function deleteContent(draft: Draft, [units, start, end]: [Unit[], number, number]): void {
  if (end === units.length) throw invalid("The range cannot include the newline character at the end of the segment.");
  let depth = 0;
  const cutsTable = units.slice(start, end).some(({ mark: name }) => {
    if (name === "table") depth++;
    return name !== undefined && (name === "tableEnd" ? depth-- : depth) === 0;
  });
  if (cutsTable || depth !== 0 || units[end]?.mark) {
    throw invalid("Invalid deletion range. Cannot delete the requested range.");
  }
  if (!draft.suggests) deleteText(units, start, end);
  else
    splice(
      units,
      start,
      end,
      units.slice(start, end).map((unit) => ({ ...unit, suggested: "deletion" })),
    );
}

function paragraphStart(units: readonly Unit[], index: number): number {
  let start = index;
  while (start > 0 && !units[start - 1]?.paragraph && !units[start - 1]?.mark) start--;
  return start;
}

/** Leading tabs give each paragraph's level, and are removed. */
function addBullets([units, start, end]: [Unit[], number, number], listId: string): void {
  for (let at = end - 1; at >= start; at = paragraphStart(units, at) - 1) {
    const first = paragraphStart(units, at);
    let level = 0;
    while (units[first + level]?.char === "\t") level++;
    const bullet = { listId, nestingLevel: level || undefined };
    changeParagraphs(units, at, at + 1, (paragraph) => ({ ...paragraph, bullet }));
    splice(units, first, first + level);
    at = first;
  }
}

function createSegment(name: "header" | "footer"): Kind<Draft> {
  return kind({ type: z.literal("DEFAULT") }, (draft: Draft) => {
    const id = `${name}.default`;
    const { segments } = tabOf(draft, undefined);
    if (segments[id]) throw invalid(`The default ${name} already exists.`);
    segments[id] = [newline()];
    return { [`${name}Id`]: id };
  });
}

export const DOCUMENT_REQUESTS: Record<string, Kind<Draft>> = {
  insertText: kind({ ...place, text: z.string().min(1) }, (draft, request) =>
    insertText(...placeOf(draft, request), request.text, draft.suggests ? "insertion" : undefined),
  ),
  deleteContentRange: kind({ range }, (draft, request) => deleteContent(draft, rangeOf(draft, request.range))),
  replaceAllText: kind(
    {
      containsText,
      replaceText: z.string().default(""),
      tabsCriteria: z.strictObject({ tabIds: z.array(z.string()) }).optional(),
    },
    (draft, request) => {
      const tabs = request.tabsCriteria?.tabIds.map((id) => tabOf(draft, id)) ?? allTabs(draft.tabs);
      const counts = tabs
        .flatMap(({ segments }) => Object.values(segments))
        .map((units) => replaceAll(units, request.containsText, request.replaceText));
      return { occurrencesChanged: counts.reduce((sum, each) => sum + each, 0) || undefined };
    },
  ),
  updateTextStyle: kind({ range, textStyle: object.optional(), fields }, (draft, request) =>
    restyle(...rangeOf(draft, request.range), (style) => updated(style, request.textStyle, request.fields)),
  ),
  updateParagraphStyle: kind({ range, paragraphStyle: object, fields }, (draft, request) => {
    const [units, start, end] = rangeOf(draft, request.range);
    changeParagraphs(units, start, end, (paragraph) => ({
      ...paragraph,
      style: updated(paragraph.style, request.paragraphStyle, request.fields),
    }));
    if (!request.paragraphStyle.namedStyleType) return;
    // Setting a named style clears bold and italic.
    restyle(units, paragraphStart(units, start), paragraphEnd(units, end - 1) + 1, (style) =>
      updated(style, {}, "bold,italic"),
    );
  }),
  createParagraphBullets: kind({ range, bulletPreset: z.string().regex(/^(BULLET|NUMBERED)_/) }, (draft, request) =>
    addBullets(rangeOf(draft, request.range), request.bulletPreset.startsWith("BULLET") ? "bulleted" : "numbered"),
  ),
  deleteParagraphBullets: kind({ range }, (draft, request) =>
    changeParagraphs(...rangeOf(draft, request.range), ({ style }) => ({ style })),
  ),
  insertTable: kind({ ...place, rows: count.min(1), columns: count.min(1) }, (draft, request) => {
    const [units, index] = placeOf(draft, request);
    insertText(units, index, "\n");
    const row = (): Unit[][] => Array.from({ length: request.columns }, () => [newline()]);
    splice(units, index + 1, index + 1, tableUnits(Array.from({ length: request.rows }, row)));
  }),
  addDocumentTab: kind(
    { tabProperties: z.strictObject({ title: z.string() }) },
    ({ tabs }, { tabProperties: { title } }) => {
      const id = `t.${tabs.length}`;
      tabs.push({
        id,
        title,
        segments: { "": [mark("section"), newline()] },
        children: [],
        source: { spellings: new Map(), tail: "" },
      });
      return { tabProperties: { tabId: id, title, index: tabs.length - 1 } };
    },
  ),
  createHeader: createSegment("header"),
  createFooter: createSegment("footer"),
};
