import type { AscGlobal } from "../asc.ts";
import { messagesIn } from "../messages.ts";
import type { ExportedPackage, ToAgent } from "../protocol.ts";
import { showDialog } from "./dialog.ts";

declare const Asc: AscGlobal;
/** agent/bridge.ts, bundled: it defines `toolcell`. */
declare const BRIDGE_SOURCE: string;

const OFFER_TIMEOUT_MS = 15_000;

/**
 * Offers the tools to the AI plugin, now and whenever it starts, and tells the user if it does not take them.
 * Returns the function to call when it has.
 */
export function offerTools({ definition, tools }: ExportedPackage, send: (message: ToAgent) => void): () => void {
  const offered = tools.filter(({ editors }) => editors.some((editor) => editor === Asc.plugin.info.editorType));
  // The AI plugin ignores a provider that has no name.
  const content = `${BRIDGE_SOURCE}toolcell.addTools(...${JSON.stringify([definition.id, offered])}); class Provider {}`;
  const { notAdded, ok } = messagesIn(Asc.plugin.info.lang);
  const text = notAdded(definition.name);
  let waiting = new AbortController();

  function offer(): void {
    waiting.abort();
    waiting = new AbortController();
    const { signal } = waiting;
    setTimeout(() => showDialog({ text, buttons: [[ok, true]], modal: false, height: 130, signal }), OFFER_TIMEOUT_MS);
    Asc.plugin.sendEvent("ai_onCustomProviders", [{ name: "Toolcell", content }]);
    // A link that helper files or an earlier offer made answers this.
    send({ type: "hello" });
  }

  Asc.plugin.attachEditorEvent("ai_onInit", offer);
  offer();
  return () => waiting.abort();
}
