// The requests of a presentation's batch.
import { z } from "zod";
import { invalid } from "../../errors.ts";
import { count, type Kind, kind, object, updated } from "../request.ts";
import {
  changeParagraphs,
  containsText,
  deleteText,
  insertText,
  replaceAll,
  restyle,
  type Unit,
  unitsOf,
} from "../text.ts";
import { type Element, newSlide, notesPageId, type Slide, shape } from "./model.ts";

export interface Draft {
  readonly deck: Slide[];
  newId(): string;
}

/** The placeholders of the layouts that the simulator has. */
const LAYOUTS = {
  BLANK: [],
  TITLE: ["CENTERED_TITLE", "SUBTITLE"],
  TITLE_ONLY: ["TITLE"],
  SECTION_HEADER: ["TITLE"],
  TITLE_AND_BODY: ["TITLE", "BODY"],
};

const ownId = z.string().regex(/^\w[\w:-]{4,49}$/);
const inText = {
  objectId: z.string(),
  cellLocation: z.strictObject({ rowIndex: count, columnIndex: count }).partial().optional(),
};
const textRange = z.strictObject({
  type: z.enum(["ALL", "FIXED_RANGE", "FROM_START_INDEX"]),
  startIndex: count.optional(),
  endIndex: count.optional(),
});
const inRange = { ...inText, textRange: textRange.default({ type: "ALL" }) };
const onPage = {
  objectId: ownId.optional(),
  elementProperties: z.strictObject({
    pageObjectId: z.string(),
    size: object.optional(),
    transform: object.optional(),
  }),
};
const fields = z.string().min(1);

function notFound(id: string): Error {
  return invalid(`The object (${id}) could not be found.`);
}

function elementsOf(deck: readonly Slide[]): Element[] {
  return deck.flatMap(({ elements, notes }) => [...elements, notes]);
}

function freeId({ deck, newId }: Draft, id: string = newId()): string {
  if ([...deck, ...elementsOf(deck)].some((each) => each.id === id)) {
    throw invalid(`The object ID (${id}) should be unique among all pages and page elements.`);
  }
  return id;
}

function unitsAt({ deck }: Draft, { objectId, cellLocation }: z.infer<z.ZodObject<typeof inText>>): Unit[] {
  const element = elementsOf(deck).find(({ id }) => id === objectId);
  if (!element) throw notFound(objectId);
  const { rowIndex = 0, columnIndex = 0 } = cellLocation ?? {};
  const units = element.texts[rowIndex * (element.columns ?? 0) + columnIndex];
  if (!units || !element.columns !== !cellLocation) throw invalid("The cell location does not fit the object.");
  return units;
}

function rangeOf(
  draft: Draft,
  request: z.infer<z.ZodObject<typeof inRange>>,
): [units: Unit[], start: number, end: number] {
  const units = unitsAt(draft, request);
  const { startIndex = 0, endIndex = units.length } = request.textRange;
  if (startIndex >= endIndex)
    throw invalid(`The startIndex (${startIndex}) must be less than the endIndex (${endIndex}).`);
  if (endIndex > units.length)
    throw invalid(`The end index (${endIndex}) should not be greater than the existing text length.`);
  return [units, startIndex, endIndex];
}

/** A text of only its last newline is no text. */
function dropIfEmpty(units: Unit[]): void {
  if (units.length === 1) units.pop();
}

function addElement(draft: Draft, request: z.infer<z.ZodObject<typeof onPage>>, make: (id: string) => Element): object {
  const { pageObjectId } = request.elementProperties;
  const slide = draft.deck.find(({ id }) => id === pageObjectId);
  if (!slide) throw notFound(pageObjectId);
  const objectId = freeId(draft, request.objectId);
  slide.elements.push(make(objectId));
  return { objectId };
}

export const PRESENTATION_REQUESTS: Record<string, Kind<Draft>> = {
  createSlide: kind(
    {
      objectId: ownId.optional(),
      insertionIndex: count.optional(),
      slideLayoutReference: z
        .strictObject({ predefinedLayout: z.enum(Object.keys(LAYOUTS) as [keyof typeof LAYOUTS]) })
        .optional(),
      placeholderIdMappings: z
        .array(
          z.strictObject({
            layoutPlaceholder: z.strictObject({ type: z.string(), index: count.optional() }),
            objectId: ownId,
          }),
        )
        .default([]),
    },
    (
      draft,
      { objectId, insertionIndex = draft.deck.length, slideLayoutReference, placeholderIdMappings: mappings },
    ) => {
      const types: string[] = LAYOUTS[slideLayoutReference?.predefinedLayout ?? "BLANK"];
      if (insertionIndex > draft.deck.length) throw invalid("The insertion index is past the last slide.");
      if (mappings.some(({ layoutPlaceholder }) => !types.includes(layoutPlaceholder.type))) {
        throw invalid("The placeholder is not on the page.");
      }
      const idFor = (type: string): string =>
        freeId(draft, mappings.find((each) => each.layoutPlaceholder.type === type)?.objectId);
      const slide = newSlide(
        freeId(draft, objectId),
        types.map((type) => shape(idFor(type), type)),
      );
      draft.deck.splice(insertionIndex, 0, slide);
      return { objectId: slide.id };
    },
  ),
  createShape: kind({ ...onPage, shapeType: z.string() }, (draft, request) =>
    addElement(draft, request, (id) => shape(id, undefined)),
  ),
  createTable: kind({ ...onPage, rows: count.min(1), columns: count.min(1) }, (draft, { rows, columns, ...request }) =>
    addElement(draft, request, (id) => ({ id, columns, texts: Array.from({ length: rows * columns }, () => []) })),
  ),
  deleteObject: kind({ objectId: z.string() }, ({ deck }, { objectId }) => {
    const lists: { id: string }[][] = [deck, ...deck.map(({ elements }) => elements)];
    const list = lists.find((each) => each.some(({ id }) => id === objectId));
    if (!list) throw notFound(objectId);
    list.splice(
      list.findIndex(({ id }) => id === objectId),
      1,
    );
  }),
  insertText: kind({ ...inText, text: z.string().default(""), insertionIndex: count.default(0) }, (draft, request) => {
    const units = unitsAt(draft, request);
    if (units.length === 0) units.push(...unitsOf("\n", {}, { style: {} }));
    insertText(units, request.insertionIndex, request.text);
    dropIfEmpty(units);
  }),
  deleteText: kind(inRange, (draft, request) => {
    const [units, start, end] = rangeOf(draft, request);
    deleteText(units, start, Math.min(end, units.length - 1));
    dropIfEmpty(units);
  }),
  replaceAllText: kind(
    { containsText, replaceText: z.string().default(""), pageObjectIds: z.array(z.string()).default([]) },
    ({ deck }, request) => {
      const pages = new Map<string, Element[]>();
      for (const slide of deck) pages.set(slide.id, slide.elements).set(notesPageId(slide), [slide.notes]);
      let changed = 0;
      for (const id of new Set(request.pageObjectIds.length > 0 ? request.pageObjectIds : pages.keys())) {
        const elements = pages.get(id);
        if (!elements) throw notFound(id);
        for (const units of elements.flatMap(({ texts }) => texts)) {
          changed += replaceAll(units, request.containsText, request.replaceText);
          dropIfEmpty(units);
        }
      }
      return { occurrencesChanged: changed || undefined };
    },
  ),
  updateTextStyle: kind({ ...inRange, style: object.optional(), fields }, (draft, request) =>
    restyle(...rangeOf(draft, request), (style) => updated(style, request.style, request.fields)),
  ),
  updateParagraphStyle: kind({ ...inRange, style: object, fields }, (draft, request) =>
    changeParagraphs(...rangeOf(draft, request), ({ style }) => ({
      style: updated(style, request.style, request.fields),
    })),
  ),
};
