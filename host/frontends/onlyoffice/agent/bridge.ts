// Adds Toolcell's tools to the AI plugin through its internals, because version 3.2.3 has no way to register a tool.
// The AI plugin evaluates this in its own frame, as the source of a model provider. If it throws, no link is made,
// and Toolcell's plugin tells the user.
import type { Json } from "../../../core/common/json.ts";
import type { AgentFunction, OfferedTool } from "../protocol.ts";
import { linkTo } from "./link.ts";

interface Registered {
  readonly name: string;
  call(args: Json): Promise<object>;
}

declare const RegisteredFunction: new (declaration: AgentFunction) => Registered;
declare const AI: { readonly Storage: { save(): void; load(): void } };
declare const window: {
  readonly AgentState?: { tools: null; systemToolsPrompt: string };
  readonly EditorHelper: {
    funcs: Registered[];
    readonly names2funcs: Record<string, Registered>;
    readonly names2text: Record<string, string>;
    getTools(): { readonly name: string }[];
  };
};

export function addTools(packageId: string, tools: readonly OfferedTool[]): void {
  keepSettings();
  const helper = window.EditorHelper;
  for (const { id, label, declaration } of tools) {
    const registered = new RegisteredFunction(declaration);
    registered.call = (args) => linkTo(packageId).call(id, args);
    helper.names2funcs[declaration.name] = registered;
    helper.names2text[declaration.name] = label;
    helper.funcs = [...helper.funcs.filter(({ name }) => name !== declaration.name), registered];
  }
  const listed = helper.getTools().map(({ name }) => name);
  if (!tools.every(({ declaration }) => listed.includes(declaration.name)))
    throw new Error("The tools are not listed.");
  // An open chat window keeps the list that it first saw.
  if (window.AgentState) Object.assign(window.AgentState, { tools: null, systemToolsPrompt: "" });
  linkTo(packageId);
}

/** Skips the save and reload of settings that follows a provider's source, which would lose an integrator's models. */
function keepSettings(): void {
  const { save, load } = AI.Storage;
  Object.assign(AI.Storage, { save: (): void => {}, load: (): void => {} });
  queueMicrotask(() => Object.assign(AI.Storage, { save, load }));
}
