import { expect, test } from "vitest";
import { generated, running } from "./support.ts";

const scopes = (...names: string[]) => names.map((name) => `https://www.googleapis.com/auth/mail${name}`);
const userId = { location: "path", required: true, type: "string", default: "me" };
const DOCUMENT = {
  kind: "discovery#restDescription",
  title: "Mail API",
  rootUrl: "https://mail.googleapis.com/",
  servicePath: "mail/v1/",
  parameters: { fields: { location: "query", type: "string" }, key: { location: "query", type: "string" } },
  schemas: {
    Part: {
      type: "object",
      properties: {
        mimeType: { type: "string" },
        size: { type: "string", format: "int64" },
        extra: { type: "any" },
        parts: { type: "array", items: { $ref: "Part" } },
      },
    },
  },
  resources: {
    messages: {
      methods: {
        list: {
          id: "mail.messages.list",
          httpMethod: "GET",
          path: "users/{userId}/messages",
          parameters: {
            userId,
            labelIds: { location: "query", type: "string", repeated: true },
            maxResults: { location: "query", type: "integer", format: "int32", minimum: "1" },
          },
          response: { $ref: "Part" },
          scopes: scopes("", ".metadata", ".readonly"),
        },
        send: {
          id: "mail.messages.send",
          httpMethod: "POST",
          path: "{+parent}/messages:send",
          parameters: { parent: { location: "path", required: true, type: "string", pattern: "^users/[^/]+$" } },
          request: { $ref: "Part" },
          scopes: scopes("", ".addons.compose", ".send"),
        },
      },
    },
  },
};
const mail = await running(DOCUMENT);

test("a method's parameters are its arguments", async () => {
  const { request } = await mail.call("mail_messages_list", { label_ids: ["A", "B"], max_results: 2, fields: "id" });
  expect(request?.url).toBe(
    "https://mail.googleapis.com/mail/v1/users/me/messages?labelIds=A&labelIds=B&maxResults=2&fields=id",
  );
  expect((await mail.call("mail_messages_list", { max_results: 0 })).request).toBeUndefined();
});

test("a resource's name fills several segments, and only as its pattern allows", async () => {
  const body = { mimeType: "a", parts: [{ size: "9223372036854775807", extra: [1] }] };
  const { request } = await mail.call("mail_messages_send", { parent: "users/me", body });
  expect(request).toMatchObject({
    url: "https://mail.googleapis.com/mail/v1/users/me/messages:send",
    body: JSON.stringify(body),
  });
  expect((await mail.call("mail_messages_send", { parent: "users/me/other", body })).request).toBeUndefined();
});

test("it signs in with Google, for the narrowest scopes that reach all the data", () => {
  expect(mail.vendor).toBe("google");
  expect(mail.source("actions/mail_messages_list.ts")).toContain(`scopes: ["${scopes(".readonly")}"]`);
  expect(mail.source("actions/mail_messages_send.ts")).toContain(`scopes: ["${scopes(".send")}"]`);
});

test.each(["https://mail.example.com/", "https://bucket.storage.googleapis.com/"])(
  "%s gets no Google sign-in",
  (rootUrl) => {
    expect(generated({ ...DOCUMENT, rootUrl }).vendor).toBe("shop");
  },
);
