import { Ajv, type ErrorObject } from "ajv";
import type * as Ast from "assemblyscript";
import type { ZodType } from "zod";
import type { Json } from "../../../core/common/json.ts";
import { jsonSchemaOf } from "../../../core/model/format.ts";
import { lookUp } from "./names.ts";
import { mistake, type SourceFile, type Sources } from "./sources.ts";

const schemas = new Map<ZodType, object>();
const ajv = new Ajv({ strict: false, validateFormats: false });

/** The value of a literal, a top-level `const`, a sum or a template string. */
export function evaluate(sources: Sources, file: SourceFile, node: Ast.Expression, within: Ast.Node[] = []): Json {
  const { ast } = sources;
  if (within.includes(node)) throw mistake(file, node, "This constant is defined by itself.");
  const value = (inner: Ast.Expression): Json => evaluate(sources, file, inner, [...within, node]);
  if (node instanceof ast.NullExpression) return null;
  if (node instanceof ast.TrueExpression || node instanceof ast.FalseExpression) return node.text === "true";
  if (node instanceof ast.StringLiteralExpression || node instanceof ast.FloatLiteralExpression) return node.value;
  if (node instanceof ast.IntegerLiteralExpression) return Number(node.range.toString().replaceAll("_", ""));
  if (node instanceof ast.ParenthesizedExpression || node instanceof ast.AssertionExpression) {
    return value(node.expression);
  }
  if (node instanceof ast.ArrayLiteralExpression) return node.elementExpressions.map(value);
  if (node instanceof ast.TemplateLiteralExpression && !node.tag) {
    return String.raw({ raw: node.parts }, ...node.expressions.map(value));
  }
  if (node instanceof ast.ObjectLiteralExpression) {
    const twice = node.names.find((name, index) => node.names.findIndex((it) => it.text === name.text) < index);
    if (twice) throw mistake(file, twice, `"${twice.text}" is given twice.`);
    return Object.fromEntries(node.values.map((inner, index) => [node.names[index]?.text, value(inner)]));
  }
  if (node instanceof ast.UnaryPrefixExpression && node.range.toString().startsWith("-"))
    return -Number(value(node.operand));
  if (node instanceof ast.BinaryExpression) {
    const [left, right] = [value(node.left), value(node.right)];
    const operator = file.text.slice(node.left.range.end, node.right.range.start).trim();
    const areNumbers = typeof left === "number" && typeof right === "number";
    if (operator === "+") return areNumbers ? left + right : `${left}${right}`;
    if (operator === "*" && areNumbers) return left * right;
  }
  if (node instanceof ast.IdentifierExpression) {
    const found = lookUp(sources, file, node.text);
    if (!found) throw mistake(file, node, `Cannot find the constant "${node.text}".`);
    if (found.node instanceof ast.VariableDeclaration && sources.is(found.node, "Const") && found.node.initializer) {
      return evaluate(sources, found.file, found.node.initializer, [...within, node]);
    }
  }
  throw mistake(file, node, "The build reads this, so it must be a literal, a top-level const, a sum or a template.");
}

/** Evaluates a declaration's options. A fault is reported at the member that has it. */
export function evaluateAs<T>(sources: Sources, file: SourceFile, node: Ast.Expression, format: ZodType<T>): T {
  const value = evaluate(sources, file, node);
  if (!schemas.has(format)) schemas.set(format, jsonSchemaOf(format));
  checkValue(sources, file, node, value, schemas.get(format) as object);
  return value as T;
}

export function checkValue(sources: Sources, file: SourceFile, node: Ast.Node, value: Json, schema: object): void {
  const validate = ajv.compile(schema);
  const error = validate(value) ? undefined : validate.errors?.[0];
  if (!error) return;
  const path = error.instancePath.split("/").slice(1);
  const unknown = error.params.additionalProperty;
  throw mistake(file, nodeAt(sources, node, unknown ? [...path, unknown] : path), explain(error, path));
}

/** The part of a literal that `path` leads to, or the nearest one. */
export function nodeAt(sources: Sources, node: Ast.Node, path: readonly (string | number)[]): Ast.Node {
  const [step, ...rest] = path;
  let inner: Ast.Node | undefined;
  if (node instanceof sources.ast.ArrayLiteralExpression) inner = node.elementExpressions[Number(step)];
  if (node instanceof sources.ast.ObjectLiteralExpression) {
    inner = node.values[node.names.findIndex((name) => name.text === step)];
  }
  return inner ? nodeAt(sources, inner, rest) : node;
}

function explain(error: ErrorObject, path: string[]): string {
  if (path[0] === "throttled") {
    return 'throttled lists words by a status from 400 to 499, as in { "403": ["rate limit"] }. A 429 needs no entry.';
  }
  if (error.propertyName) return `The name "${error.propertyName}" ${error.message}.`;
  if (error.keyword === "additionalProperties") return `"${error.params.additionalProperty}" is not known here.`;
  const allowed = error.keyword === "enum" ? `: ${error.params.allowedValues.join(", ")}` : "";
  return `${path.length > 0 ? `"${path.join(".")}"` : "This"} ${error.message}${allowed}.`;
}
