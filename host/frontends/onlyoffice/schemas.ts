// What a tool may pass to the editor's services. All of it is data from a fixed list: none of it is ever run.
import { z } from "zod";
import { MIB } from "../../core/common/limits.ts";
import { MAX_CELLS } from "./document.ts";

export const text = z.string().max(MIB);
const name = z.string().min(1).max(255);
const count = z.int().min(1);
const color = z.string().regex(/^#[\da-f]{6}$/i, 'Expected a colour such as "#FFCC00"');
const millimetres = z.number().min(0).max(2000);
const list = <T extends z.ZodType>(item: T, max: number = 1000): z.ZodArray<T> => z.array(item).min(1).max(max);

/** What a tool may touch, from least to most. */
export const SCOPES = ["selection", "surroundings", "document"] as const;
export type Scope = (typeof SCOPES)[number];

// A target names a scope, and its other members narrow it.
const at = z.enum(SCOPES);
export const textTarget = z.strictObject({
  at,
  sentence: z.literal(true).optional(),
  paragraph: count.optional(),
  words: z.string().min(1).max(10_000).optional(),
});
export const sheetTarget = z.strictObject({
  at,
  activeCell: z.literal(true).optional(),
  sheet: name.optional(),
  address: name.optional(),
});
export const slideTarget = z.strictObject({ at, slide: count.optional() });

const font = {
  bold: z.boolean(),
  italic: z.boolean(),
  underline: z.boolean(),
  strikeout: z.boolean(),
  font: name,
  size: z.number().min(1).max(400),
  color,
  fill: color,
  align: z.enum(["left", "center", "right"]),
};
export const textFormat = z.strictObject({ ...font, style: name }).partial();
export const cellFormat = z
  .strictObject({ ...font, numberFormat: name, borders: color, wrap: z.boolean(), fitColumns: z.literal(true) })
  .partial();
export const slideFormat = z.strictObject({ fill: color, fadeTo: color.optional() });

const chartType = z.enum(
  `bar barStacked barStackedPercent bar3D barStacked3D barStackedPercent3D barStackedPercent3DPerspective horizontalBar
  horizontalBarStacked horizontalBarStackedPercent horizontalBar3D horizontalBarStacked3D horizontalBarStackedPercent3D
  lineNormal lineStacked lineStackedPercent line3D pie pie3D doughnut scatter stock area areaStacked areaStackedPercent
  comboBarLine comboBarLineSecondary radar`.split(/\s+/),
);
const shapeType = z.enum(
  `rect roundRect ellipse triangle diamond pentagon hexagon star5 plus mathMinus mathMultiply mathEqual mathNotEqual
  heart cloud leftArrow rightArrow upArrow downArrow leftRightArrow chevron bentArrow curvedRightArrow blockArc
  wedgeRectCallout cloudCallout ribbon wave can cube pie donut sun moon smileyFace lightningBolt noSmoking`.split(
    /\s+/,
  ),
);
const size = { width: millimetres.min(1).optional(), height: millimetres.min(1).optional() };
const position = { x: millimetres.optional(), y: millimetres.optional() };

function block<K extends string, S extends z.ZodRawShape>(
  kind: K,
  members: S,
): z.ZodObject<{ kind: z.ZodLiteral<K> } & S, z.core.$strict> {
  return z.strictObject({ kind: z.literal(kind), ...members });
}

const rows = list(list(text, 63))
  .refine((all) => all.every((row) => row.length === all[0]?.length), "Expected rows of one length")
  .refine((all) => all.flat().length <= MAX_CELLS, `Expected at most ${MAX_CELLS} cells`);
const image = { image: name, ...size };
const chart = { type: chartType, title: name.optional(), ...size };
const chartData = {
  ...chart,
  categories: list(name),
  series: list(z.strictObject({ name, values: list(z.number()) }), 50),
};

export const textBlock = z.discriminatedUnion("kind", [
  block("paragraph", { text, style: name.optional() }),
  block("list", { items: list(text), numbered: z.boolean() }),
  block("table", { rows }),
  block("page_break", {}),
  block("field", { text, type: z.enum(["text", "checkbox", "dropdown"]), choices: z.array(name).max(100).optional() }),
  block("chart", chartData),
  block("image", image),
]);
export const sheetBlock = z.discriminatedUnion("kind", [block("chart", chart), block("image", image)]);
export const slideBlock = z.discriminatedUnion("kind", [
  block("table", { rows, ...size, ...position }),
  block("shape", { type: shapeType, text, fill: color.optional(), ...size, ...position }),
  block("chart", { ...chartData, ...position }),
  block("image", { ...image, ...position }),
]);
export const blocks = <T extends z.ZodType>(item: T): z.ZodArray<T> => list(item, 2000);

const operand = z
  .string()
  .max(255)
  .regex(/^(?!\s*=)/, "Expected a value, not a formula");
const look = { fill: color.optional(), color: color.optional() };
export const rule = z.discriminatedUnion("kind", [
  block("compare", { operator: z.enum([">", ">=", "<", "<=", "=", "<>"]), value: operand, ...look }),
  block("between", { low: z.number(), high: z.number(), outside: z.boolean(), ...look }),
  block("top", { count: count.max(1000), bottom: z.boolean(), percent: z.boolean(), ...look }),
  block("average", { below: z.boolean(), deviations: z.int().min(0).max(3), ...look }),
  block("duplicates", { unique: z.boolean(), ...look }),
  block("color_scale", { colors: z.array(color).min(2).max(3) }),
  block("data_bars", { color, hideValue: z.boolean() }),
  block("icons", {
    set: z.enum(
      `3Arrows 3ArrowsGray 3Flags 3TrafficLights1 3TrafficLights2 3Signs 3Symbols 3Symbols2 4Arrows 4ArrowsGray
      4RedToBlack 4CRV 4TrafficLights 5Arrows 5ArrowsGray 5CRV 5Quarters 3Stars 3Triangles 5Boxes`.split(/\s+/),
    ),
    reverse: z.boolean(),
    hideValue: z.boolean(),
  }),
  block("clear", {}),
]);

/** Columns count from 1, within the target. */
export const arrangement = z.discriminatedUnion("kind", [
  block("sort", { keys: list(z.strictObject({ column: count, descending: z.boolean() }), 3), header: z.boolean() }),
  block("filter_values", { column: count, values: list(z.string().max(255)) }),
  block("filter_conditions", { column: count, conditions: list(z.string().max(255), 2), any: z.boolean() }),
  block("filter_top", { column: count, count: count.max(500), bottom: z.boolean(), percent: z.boolean() }),
  block("filter_color", { column: count, color, font: z.boolean() }),
  block("filter_off", {}),
  block("pivot", { rows: list(count, 5), column: count, function: z.enum(["Sum", "Count", "Average", "Min", "Max"]) }),
]);

export const cellEntries = list(
  z.union([
    z.strictObject({ address: name, value: text }),
    z.strictObject({ address: name, formula: z.string().startsWith("=").max(8192) }),
  ]),
  MAX_CELLS,
);

export const placeholder = z.enum(["title", "body"]);
export const slideArrangement = z.discriminatedUnion("kind", [
  block("add", {
    slides: list(
      z.strictObject({ title: text, body: text, notes: text, blocks: z.array(slideBlock).max(50).optional() }),
      200,
    ),
  }),
  block("duplicate", {}),
  block("delete", {}),
]);

export type TextTarget = z.infer<typeof textTarget>;
export type SheetTarget = z.infer<typeof sheetTarget>;
export type SlideTarget = z.infer<typeof slideTarget>;
export type TextFormat = z.infer<typeof textFormat>;
export type CellFormat = z.infer<typeof cellFormat>;
export type SlideFormat = z.infer<typeof slideFormat>;
export type TextBlock = z.infer<typeof textBlock>;
export type SheetBlock = z.infer<typeof sheetBlock>;
export type SlideBlock = z.infer<typeof slideBlock>;
export type Rule = z.infer<typeof rule>;
export type Arrangement = z.infer<typeof arrangement>;
export type Placeholder = z.infer<typeof placeholder>;
export type SlideArrangement = z.infer<typeof slideArrangement>;
