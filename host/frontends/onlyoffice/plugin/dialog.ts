import type { AscGlobal } from "../asc.ts";
import { EDITORS } from "../document.ts";

declare const Asc: AscGlobal;

interface DialogOptions<Answer> {
  readonly text: string;
  /** Labels, with the answer that each gives. */
  readonly buttons: readonly (readonly [string, Answer])[];
  readonly modal: boolean;
  readonly height: number;
  /** Closes the dialog. */
  readonly signal: AbortSignal;
}

/** Each open dialog's button handler, by window id. The id is random, and only the editor is told it. */
const openDialogs = new Map<string, (index: number) => void>();

/** For `Asc.plugin.button`. The buttons are the editor's own, and only the editor can report them. */
export function pressButton(index: number, windowId?: string): void {
  openDialogs.get(windowId ?? "")?.(index);
}

/** Shows text with buttons. Resolves with undefined if the dialog is closed without an answer. */
export function showDialog<Answer>(options: DialogOptions<Answer>): Promise<Answer | undefined> {
  const { text, buttons, modal, height, signal } = options;
  if (signal.aborted) return Promise.resolve(undefined);
  const dialog = new Asc.PluginWindow();
  let shown = false;
  return new Promise((resolve) => {
    const close = (answer?: Answer): void => {
      if (openDialogs.delete(dialog.id)) dialog.close();
      resolve(answer);
    };
    openDialogs.set(dialog.id, (index) => {
      // The buttons appear before the text does.
      if (shown || !buttons[index]) close(buttons[index]?.[1]);
    });
    signal.addEventListener("abort", () => close());
    dialog.attachEvent("escape", () => close());
    dialog.attachEvent("ready", () => dialog.command("show", { text, modal }));
    dialog.attachEvent("shown", () => {
      shown = true;
    });
    dialog.show({
      url: "dialog.html",
      description: "Toolcell",
      isVisual: true,
      isModal: modal,
      EditorsSupport: EDITORS,
      size: [480, height],
      // None is primary: an Enter that was meant for the chat must not answer.
      buttons: buttons.map(([label]) => ({ text: label, primary: false })),
    });
  });
}
