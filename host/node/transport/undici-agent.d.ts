// Types for importing undici's Agent alone. Its index also loads fetch, WebSocket and caches, which triples its start-up time.
declare module "undici/lib/dispatcher/agent.js" {
  export { Agent as default } from "undici";
}
