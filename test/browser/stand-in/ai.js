// Stands in for the AI plugin, with a model that the test speaks for.
window.HELPERS = { word: [], cell: [], slide: [] };

window.RegisteredFunction = function ({ name, description, parameters, examples, returns }) {
  Object.assign(this, { name, description, parameters, examples, returns, call: null });
};

/**
 * `script` has chunks of text, `{ wait }`, which holds the answer open until `resume`, `{ error }`, and `{ end }`, a last
 * message of the provider's other than a plain stop.
 */
window.model = { script: [], prompts: [], aborted: false };

class Request {
  modelUI = { name: "Test model", provider: "Test" };
  setErrorHandler(handler) {
    this.onError = handler;
  }
  async imageGenerationRequest(prompt) {
    model.prompts.push(prompt);
    return model.script[0] ?? Object.assign(document.createElement("canvas"), { width: 4, height: 2 }).toDataURL();
  }
  /** Like the real one, it gives the text so far however the answer ended. */
  async chatRequest(content, block, onChunk) {
    if (block !== false) throw new Error("A blocked editor runs no commands.");
    // A long string is sent in parts, and only the last part is answered.
    model.prompts.push(typeof content === "string" ? content.slice(-100_000) : content[0].content);
    const provider = AI.Storage.getProvider(this.modelUI.provider);
    let text = "";
    let end = { choices: [{ finish_reason: "stop" }] };
    for (const step of model.script) {
      if (step.error) return void this.onError({ message: step.error });
      if (step.wait) await new Promise((resume) => Object.assign(model, { resume }));
      end = step.end ?? end;
      if (typeof step !== "string") continue;
      const chunk = provider.getChatCompletionsResult({ data: { choices: [{ text: step, finish_reason: null }] } });
      text += chunk;
      model.aborted = (await onChunk(chunk)) === true;
      if (model.aborted) return text;
    }
    provider.getChatCompletionsResult({ data: end });
    return text;
  }
}

const testProvider = { url: "https://model.example", getChatCompletionsResult: ({ data }) => data.choices?.[0].text };

window.AI = {
  Models: ["from the integrator"],
  ActionType: { Chat: "Chat", ImageGeneration: "ImageGeneration" },
  Request: { create: () => (model.script ? new Request() : null) },
  Storage: {
    getProvider: (name) => (name.url ? name : testProvider),
    save() {},
    load: () => Object.assign(AI, { Models: [] }),
  },
};

/** The real plugin deletes this when the chat is closed, and lets its agent run on. */
window.chatWindow = {};
window.AgentState = { isStopped: false, tools: null };
window.listTools = () => {
  AgentState.tools ??= EditorHelper.getTools();
  return AgentState.tools;
};

/** What the model would be told. */
window.callTool = async (name, args) => {
  AgentState.isStopped = false;
  try {
    return { told: (await EditorHelper.names2funcs[name].call(args)) || undefined };
  } catch (error) {
    return { error: error.name === "ToolError" ? error.message : "" };
  }
};

Asc.plugin.init = () => {
  const funcs = [...HELPERS[Asc.plugin.info.editorType]];
  window.EditorHelper = {
    funcs,
    names2funcs: Object.fromEntries(funcs.map((func) => [func.name, func])),
    names2text: {},
    getTools: () => JSON.parse(JSON.stringify(EditorHelper.funcs)),
  };
  listTools();
  Asc.plugin.attachEditorEvent("ai_onCustomProviders", (providers) => {
    // A version that has closed this way in.
    if (location.search === "?sealed") return;
    for (const { content } of providers) window.provider = new Function(`${content}\nreturn new Provider();`)();
    AI.Storage.save();
    AI.Storage.load();
  });
  Asc.plugin.sendEvent("ai_onInit", {});
};
