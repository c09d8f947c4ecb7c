// Asks the user's model through the AI plugin, and finds out whether its answer is whole.
import type { ModelReply } from "../protocol.ts";

interface Provider {
  /** Called for each chunk of a streamed reply, or once for a whole one. */
  getChatCompletionsResult(message: { data?: ProviderReply } & ProviderReply, ...rest: unknown[]): unknown;
}

/** Where OpenAI, Anthropic and Gemini say why an answer ended. It is null in a chunk that is not the last. */
interface ProviderReply {
  readonly choices?: readonly { readonly finish_reason?: string | null }[];
  readonly candidates?: readonly { readonly finishReason?: string }[];
  readonly message?: { readonly stop_reason?: string | null };
  readonly delta?: { readonly stop_reason?: string | null };
  readonly stop_reason?: string | null;
}

interface ModelRequest {
  modelUI: { readonly name: string; readonly provider: string | Provider };
  setErrorHandler(handler: (error: { message?: string }) => void): void;
  imageGenerationRequest(prompt: string, block: false): Promise<string | undefined>;
  chatRequest(messages: object[], block: false, onChunk: (text: string) => boolean): Promise<string | undefined>;
}

declare const AI: {
  readonly ActionType: { readonly Chat: string; readonly ImageGeneration: string };
  readonly Request: { create(action: string, quietly: true): ModelRequest | null };
  readonly Storage: { getProvider(nameOrProvider: string | Provider): Provider | null };
};

const CUT_SHORT = /length|max_tokens|context|filter|refusal|safety|recitation|blocklist|prohibited|spii|error|abort/i;

export function chatModelName(): string | undefined {
  return AI.Request.create(AI.ActionType.Chat, true)?.modelUI.name;
}

/** `onChunk` stops the model by returning true. */
export async function askModel(prompt: string, onChunk: (text: string) => boolean): Promise<ModelReply> {
  const request = AI.Request.create(AI.ActionType.Chat, true);
  if (!request) return { error: "no model is chosen for the chatbot in the AI plugin's settings" };
  const error = watchErrors(request);
  const finishReason = watchFinishReason(request);
  // The AI plugin would cut a long string into parts, of which the model sees only the last. It sends a list whole.
  const text = await request.chatRequest([{ role: "user", content: prompt }], false, onChunk);
  if (text === undefined) return { error: error() };
  const reason = finishReason();
  if (reason === null) return { error: "its answer broke off" };
  return reason && CUT_SHORT.test(reason) ? { error: `its answer was cut short (${reason})` } : { text };
}

export async function drawImage(prompt: string): Promise<ModelReply> {
  const request = AI.Request.create(AI.ActionType.ImageGeneration, true);
  if (!request) return { error: "no model is chosen for images in the AI plugin's settings" };
  const error = watchErrors(request);
  const text = await request.imageGenerationRequest(prompt, false);
  return text ? { text } : { error: error() };
}

/** A request that fails gives undefined, and tells only its error handler why. */
function watchErrors(request: ModelRequest): () => string {
  let error = "its reply could not be read";
  request.setErrorHandler((failure) => {
    error = failure.message || "its provider gave no reason";
  });
  return () => error;
}

/** The AI plugin drops the reason, so this gives the one request a provider that notes it. */
function watchFinishReason(request: ModelRequest): () => string | null | undefined {
  let reason: string | null | undefined;
  const provider = AI.Storage.getProvider(request.modelUI.provider);
  if (!provider) return () => undefined;
  const watching: Provider = Object.create(provider);
  watching.getChatCompletionsResult = (message, ...rest) => {
    const { choices, candidates, message: start, delta, stop_reason } = message.data ?? message;
    const given = [
      choices?.[0]?.finish_reason,
      candidates?.[0]?.finishReason,
      start?.stop_reason,
      delta?.stop_reason,
      stop_reason,
    ];
    for (const value of given) if (value !== undefined) reason = value || (reason ?? null);
    return provider.getChatCompletionsResult(message, ...rest);
  };
  request.modelUI = { ...request.modelUI, provider: watching };
  return () => reason;
}
