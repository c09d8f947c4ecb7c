// What each declaration takes. guest/sdk/declarations.d.ts says the same to editors.

const TEXT = { type: "string", minLength: 1 };
const WORDS = { type: "array", items: { type: "string" } };
const FLAG = { type: "boolean" };
const TABLE = { type: "object" };
/** In a query, a header or a form, the only object is a choice. */
const TEXT_RULE = { required: ["$oneOf"], properties: { $oneOf: { type: "array" } } };
/** An object, or a list of objects to merge. */
const NAMES = { ...mapOf(TEXT_RULE), type: ["object", "array"], items: mapOf(TEXT_RULE) };
const NAME = { type: "string", pattern: "^[a-z0-9][a-z0-9_-]*$", maxLength: 64 };
const ORIGIN = { type: "string", pattern: "^https://[a-z0-9.-]+(:\\d+)?$" };
const QUOTABLE = { type: "string", pattern: '^[^"\\\\\\r\\n]+$' };
const GATE = { enum: ["forbidden", "ask_always", "gated_unless_granted", "consent_sufficient", "ungated"] };
const ORIGINS = object({ loop_run: GATE, product: GATE, automation: GATE });
const BODY = { json: {}, form: NAMES, text: {} };
const EFFECTS = [
  ...["read_filesystem", "network", "use_secret", "dispatch_capability", "write_filesystem", "delete_filesystem"],
  ...["execute_code", "spawn_process", "modify_extension", "modify_approval", "modify_budget", "external_write"],
  "financial",
];

function object(properties: object, required: string[] = []): object {
  return { type: "object", properties, required, additionalProperties: false };
}

function mapOf(values: object): object {
  return { type: "object", additionalProperties: values };
}

export const SETTINGS: object = TABLE;

export const ROUTE_OPTIONS: object = object({
  query: NAMES,
  headers: NAMES,
  ...BODY,
  parts: {
    type: "array",
    minItems: 1,
    items: object({ ...BODY, name: QUOTABLE, filename: TEXT, type: {} }),
  },
  when: TEXT,
  repeatable: { type: ["boolean", "string"] },
  precondition: { type: "string", pattern: "^\\{\\w+(\\.[^{}.]+)+\\}$" },
  redirects: { type: "array", items: { type: "string", pattern: "^(\\*|[a-z0-9-]+)(\\.[a-z0-9-]+)+$" } },
});

export const ACTION_OPTIONS: object = object({
  examples: { type: "array", items: object({ prompt: TEXT, arguments: TABLE }, ["prompt", "arguments"]) },
  effects: { type: "array", items: { enum: EFFECTS } },
  scopes: WORDS,
  sensitive: FLAG,
  exclusive: TEXT,
  permission: { enum: ["allow", "ask", "deny"] },
  origins: ORIGINS,
  visibility: { enum: ["model", "host_internal", "api"] },
  services: mapOf(TABLE),
});

export const PACKAGE_OPTIONS: object = {
  ...object(
    {
      id: NAME,
      name: TEXT,
      version: TEXT,
      description: TEXT,
      origin: ORIGIN,
      credential: object(
        {
          vendor: NAME,
          handle: NAME,
          audiences: { type: "array", maxItems: 7, items: ORIGIN },
          injection: TABLE,
          scopes: object({ read: WORDS, write: WORDS }, ["read", "write"]),
          auth: TABLE,
          signIn: TABLE,
        },
        ["vendor", "handle", "injection", "auth"],
      ),
      ids: mapOf(object({ characters: { type: "string" }, reserved: WORDS, links: TABLE }, ["characters"])),
      headers: TABLE,
      throttled: mapOf(WORDS),
      requestsPerMinute: { type: "integer", minimum: 1 },
      origins: ORIGINS,
    },
    ["id", "name", "version", "description"],
  ),
  dependencies: { credential: ["origin"] },
};
