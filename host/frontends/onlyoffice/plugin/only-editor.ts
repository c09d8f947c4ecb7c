// Lets only the editor's own messages into this page. Import it ahead of ONLYOFFICE's plugins.js, which trusts a message
// by its origin and at first evaluates one from anywhere, so that another frame could press a dialog's button.
window.addEventListener(
  "message",
  (event) => {
    if (event.source !== window.parent) event.stopImmediatePropagation();
  },
  { capture: true },
);
