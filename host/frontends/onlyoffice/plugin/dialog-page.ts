// The page inside a dialog. It shows text, and can close the dialog but never answer it.
import "./only-editor.ts";
import type { AscGlobal } from "../asc.ts";

declare const Asc: AscGlobal;

window.addEventListener("DOMContentLoaded", () => {
  Asc.plugin.init = (): void => {
    Asc.plugin.attachEvent("show", ({ text, modal }: { text: string; modal: boolean }) => {
      document.body.textContent = text;
      if (modal) holdFocus();
      Asc.plugin.sendToPlugin("shown");
    });
    window.addEventListener("keydown", ({ key }) => key === "Escape" && Asc.plugin.sendToPlugin("escape"));
    Asc.plugin.sendToPlugin("ready");
  };
});

/** Esc does nothing in the editor's part of the dialog, so the focus stays here unless it leaves by the Tab key. */
function holdFocus(): void {
  let tabbed = false;
  window.addEventListener("keydown", ({ key }) => {
    tabbed = key === "Tab";
  });
  window.addEventListener("blur", () => tabbed || setTimeout(() => window.focus()));
  window.focus();
}
