// The source of schemas/manifest.v1.json. As with core/model/format.ts, import only types from it.
import { z } from "zod";
import { effect, gates, json, permission, visibility } from "../../core/model/format.ts";

const text = (pattern: RegExp, maxLength: number): z.ZodString => z.string().max(maxLength).regex(pattern);
const id = text(/^[a-z0-9][a-z0-9_-]*(\.[a-z0-9_-]+)*$/, 128);
const port = z.int().min(1).max(65535).optional();

const target = z.strictObject({
  scheme: z.enum(["https", "http"]).optional(),
  host_pattern: text(/^(\*|[A-Za-z0-9-]+)(\.[A-Za-z0-9-]+)*$/, 253),
  port,
});

const credential = z.strictObject({
  handle: id,
  vendor: id,
  scopes: z.array(z.string()).optional(),
  required: z.boolean().optional(),
  audience: z.strictObject({ scheme: z.literal("https"), host: text(/^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*$/, 253), port }),
  injection: z.looseObject({
    type: z.string().max(64),
    name: text(/^[A-Za-z0-9_.-]+$/, 100).optional(),
    prefix: text(/^[ -~]*$/, 100).optional(),
    username: text(/^[ -9;-~]*$/, 200).optional(),
  }),
});

const tool = z
  .strictObject({
    visibility,
    effects: z.array(effect),
    origin_gate_matrix: gates,
    input_schema_ref: z.string(),
    output_schema_ref: z.string(),
    prompt_doc_ref: z.string(),
    credentials: z.array(credential).max(8),
    network_targets: z.array(target).max(64),
    max_egress_bytes: z.int().min(0),
    resource_profile: json,
    standard_op: z.string(),
  })
  .partial()
  .extend({ id, description: z.string(), default_permission: permission });

export const manifest = z
  .looseObject({
    schema_version: z.literal("reborn.extension_manifest.v3"),
    id,
    name: z.string().min(1).max(200),
    version: z.string().min(1).max(100),
    description: z.string(),
    trust: z.string().optional(),
    metadata: json.optional(),
    // The kind is checked first, since another kind of runtime has no module.
    runtime: z
      .looseObject({ module: z.string() })
      .meta({ allOf: [{ required: ["kind"], properties: { kind: { const: "wasm" } } }] }),
    tools: z.array(tool).max(500).optional(),
    auth: z.record(id, z.object({ method: z.string() }).catchall(json)).optional(),
  })
  .meta({ title: "manifest.toml: the part of IronClaw's package format that Toolcell reads" });

export type Manifest = Readonly<z.infer<typeof manifest>>;
export type ManifestTool = Readonly<z.infer<typeof tool>>;
export type ManifestCredential = Readonly<z.infer<typeof credential>>;
