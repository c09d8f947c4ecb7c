// The page inside a dialog. It shows text, and has no say in the answer.
import "./only-editor.ts";
import type { AscGlobal } from "../asc.ts";

declare const Asc: AscGlobal;

window.addEventListener("DOMContentLoaded", () => {
  Asc.plugin.init = (): void => {
    Asc.plugin.attachEvent("show", (text: string) => {
      document.body.textContent = text;
      Asc.plugin.sendToPlugin("shown");
    });
    Asc.plugin.sendToPlugin("ready");
  };
});
