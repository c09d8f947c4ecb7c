// The files of actions/, and of types/ for the classes that several of them use.
import type { JsonObject } from "../../../core/common/json.ts";
import { isJsonType, type Operation } from "../api.ts";
import { Classes, type SourceClass } from "./classes.ts";
import type { PlannedRequest } from "./request.ts";
import { docComment, literal, paragraphsOf, sentence, shortened, snakeCase } from "./text.ts";

export interface PlannedAction {
  readonly name: string;
  readonly operation: Operation;
  readonly request: PlannedRequest;
}

const MAX_DESCRIPTION_LENGTH = 300;
const MAX_GUIDANCE_PARAGRAPHS = 6;
const MAX_PARAGRAPH_LENGTH = 600;
const MAX_PREVIEW_LENGTH = 120;

export function actionFiles(actions: readonly PlannedAction[]): Map<string, string> {
  const classes = new Classes();
  const inputs = actions.map(({ name, request }) => classes.input(request.arguments, name));
  const seen = new Set<SourceClass>();
  const shared = new Set<SourceClass>();
  for (const used of inputs.flatMap(withinOf)) (seen.has(used) ? shared : seen).add(used);

  const files = new Map<string, string>();
  for (const [index, action] of actions.entries()) {
    const own = withinOf(inputs[index] as SourceClass).filter((it) => !shared.has(it));
    files.set(`actions/${action.name}.ts`, actionFile(action, own));
  }
  for (const type of shared) {
    const text = type.lines.join("\n").replace(/^class /m, "export class ");
    files.set(`types/${fileOf(type)}.ts`, fileText([...sdkImport([type]), ...typeImports([type], ".")], [text]));
  }
  return files;
}

function actionFile({ operation, request }: PlannedAction, classes: readonly SourceClass[]): string {
  const { method, accept, scopes } = operation;
  const preview = method === "GET" || method === "HEAD" ? undefined : previewOf(operation);
  const options: JsonObject = {
    ...(scopes.length > 0 && { scopes: [...scopes] }),
    ...(method === "DELETE" && { sensitive: true }),
    ...(preview && { preview: [{ text: preview }] }),
  };
  const hasOptions = Object.keys(options).length > 0;
  const reply = isJsonType(accept) ? "jsonReply" : "textReply";
  const head = `const request = route<Json>(${literal(request.target)}`;
  const hasRules = Object.keys(request.options).length > 0;
  const imports = [
    ...sdkImport(classes, [...(hasOptions ? ["action"] : []), "Json", "route"]),
    `import { ${reply === "jsonReply" ? "jsonReply, Reply" : "Reply, textReply"} } from "../reply";`,
    ...typeImports(classes, "../types"),
  ];
  return fileText(imports, [
    ...classes.map(({ lines }) => lines.join("\n")),
    `${head}${hasRules ? `, ${literal(request.options, "", head.length + 4)}` : ""});`,
    ...(hasOptions ? [`action(${literal(options, "", "action();".length)});`] : []),
    [
      ...docComment(proseOf(operation, request)),
      "export function run(_input: Input): Reply {",
      `  return ${reply}(request.fetch());`,
      "}",
    ].join("\n"),
  ]);
}

/** The first paragraph is the description, by which a model chooses the action. */
function proseOf({ summary, description, deprecated }: Operation, { target }: PlannedRequest): string[] {
  const title = sentence(paragraphsOf(summary).join(" "));
  const [first = "", ...rest] = paragraphsOf(description);
  const opening = [deprecated ? "Deprecated." : "", first.startsWith(title.slice(0, -1)) ? "" : title, first]
    .filter(Boolean)
    .join(" ");
  const short = shortened(opening || target, MAX_DESCRIPTION_LENGTH);
  const guidance = [short.endsWith("…") ? opening : opening.slice(short.length).trim(), ...rest].filter(Boolean);
  return [short, ...guidance.slice(0, MAX_GUIDANCE_PARAGRAPHS).map((it) => shortened(it, MAX_PARAGRAPH_LENGTH))];
}

/** The summary or the first sentence, if it is short. The host lists the arguments below it. */
function previewOf({ summary, description }: Operation): string | undefined {
  const [opening = ""] = paragraphsOf(summary || description);
  const text = sentence(opening.split(/(?<=\.) (?=[A-Z])/)[0] ?? "");
  return text.includes(" ") && text.length <= MAX_PREVIEW_LENGTH && !/[{}]/.test(text) ? text : undefined;
}

/** A class and all that it holds, itself first. */
function withinOf(start: SourceClass): SourceClass[] {
  const found = new Set([start]);
  for (const { uses } of found) for (const used of uses) found.add(used);
  return [...found];
}

function sdkImport(classes: readonly SourceClass[], others: readonly string[] = []): string[] {
  const members = classes.flatMap(({ lines }) => lines).filter((line) => /^ {2}\w/.test(line));
  const types = ["Box", "Json"].filter((name) =>
    members.some((line) => new RegExp(`[ <]${name}\\b`).test(line.slice(2))),
  );
  const names = [...new Set([...others, ...types])].sort((left, right) => left.localeCompare(right, "en"));
  return names.length > 0 ? [`import { ${names.join(", ")} } from "toolcell/guest/sdk";`] : [];
}

function typeImports(classes: readonly SourceClass[], folder: string): string[] {
  const used = new Set(classes.flatMap(({ uses }) => [...uses]).filter((it) => !classes.includes(it)));
  return [...used].map((type) => `import { ${type.name} } from "${folder}/${fileOf(type)}";`).sort();
}

function fileOf({ name }: SourceClass): string {
  return snakeCase(name);
}

function fileText(imports: readonly string[], sections: readonly string[]): string {
  return `${[imports.join("\n"), ...sections].filter(Boolean).join("\n\n")}\n`;
}
