// What an author passes to `definePackage`, `action` and `route`: the declaration format, plus what only the build
// reads. The SDK's options.d.ts is generated from this file.
import { z } from "zod";
import * as format from "../../core/model/format.ts";

const { json, table } = format;
export const text = z.string().min(1);
const words = z.array(z.string());
const name = text.max(64).regex(/^[a-z0-9][a-z0-9_-]*$/);
const origin = text.regex(/^https:\/\/[a-z0-9.-]+(:\d+)?$/);
/** Fields by name, or "{argument}" for a field for each of its members, or a list of both to merge. */
const rules = json.meta({ type: ["object", "array", "string"], items: { type: ["object", "string"] } });
/** In a header, the only objects are the rules that choose or make a text. */
const headerRule = {
  anyOf: ["$oneOf", "$join", "$ifGiven", "$base64", "$base64url"].map((name) => ({ required: [name] })),
};
/** Headers by name, or a list of such objects to merge. */
const headerRules = json.meta({
  type: ["object", "array"],
  additionalProperties: headerRule,
  items: { type: "object", additionalProperties: headerRule },
});
const part = format.part.extend({ form: rules, name: text.regex(/^[^"\\\r\n]+$/), filename: text }).partial();

export const routeOptions = format.route
  .omit({ method: true, url: true })
  .extend({
    query: rules,
    headers: headerRules,
    form: rules,
    parts: z.array(part).min(1).describe("multipart/related, or multipart/form-data if the parts have names."),
    redirects: z
      .array(text.regex(/^(\*|[a-z0-9-]+)(\.[a-z0-9-]+)+$/))
      .describe('Hosts, such as "*.example.com", to which this read may be redirected. The credential stays behind.'),
  })
  .partial();

export const actionOptions = format.toolMembers
  .extend({
    effects: z.array(format.effect).describe("Added to the effects that follow from the routes."),
    scopes: words,
    permission: format.permission,
    origins: format.gates,
    visibility: format.visibility,
    services: format.services,
  })
  .partial();

const credential = z.strictObject({
  vendor: name,
  handle: name,
  audiences: z.array(origin).max(7).optional().describe("Origins besides `origin` that the credential may go to."),
  injection: table,
  scopes: z.strictObject({ read: words, write: words }).optional(),
  auth: table.describe("The manifest's [auth.<vendor>] table."),
  signIn: table.optional().describe("What sign-in needs that the manifest has no key for."),
});

export const packageOptions = z
  .strictObject({
    id: name,
    name: text,
    version: text,
    description: text,
    origin: text
      .regex(/^https:\/\/([a-z0-9.-]+(:\d+)?|\{site\})$/)
      .optional()
      .describe(
        'Where the paths of routes lead. The credential may go there. Each person gives "https://{site}" at login.',
      ),
    credential: credential.optional(),
    ...format.packageMembers.shape,
    headers: table.optional().describe("Added to every route."),
    requestsPerMinute: format.requestsPerMinute.optional(),
    origins: format.gates.optional(),
  })
  .meta({ dependencies: { credential: ["origin"] } });

export type ActionOptions = Readonly<z.infer<typeof actionOptions>>;
export type PackageOptions = Readonly<z.infer<typeof packageOptions>>;
