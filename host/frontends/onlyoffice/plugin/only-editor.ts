// ONLYOFFICE's plugins.js obeys a message by its origin, and at first evaluates one from anywhere. Another frame could
// so press a dialog's button. Importing this, ahead of plugins.js, lets only the editor's own messages through.
window.addEventListener(
  "message",
  (event) => {
    if (event.source !== window.parent) event.stopImmediatePropagation();
  },
  { capture: true },
);
