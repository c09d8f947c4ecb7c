import { afterEach, expect, test, vi } from "vitest";
import { fetchTransport } from "../../host/frontends/onlyoffice/worker/transport.ts";

afterEach(() => void vi.unstubAllGlobals());

/** With a stand-in for `fetch`, so that nothing is sent. */
function send(url: string, reply: object = new Response()) {
  const fetch = vi.fn(async () => reply);
  vi.stubGlobal("fetch", fetch);
  const headers = { accept: "*/*", "user-agent": "toolcell", "accept-encoding": "gzip" };
  return {
    fetch,
    sent: fetchTransport({ method: "GET", url, headers, body: undefined, deadline: { signal: AbortSignal.abort() } }),
  };
}

test.each([
  ["http://api.example.com/", "target_not_allowed"],
  ["https://localhost./", "private_address"],
  ["https://app.localhost/", "private_address"],
  ["https://0x7f.1/", "private_address"],
  ["https://[::1]/", "private_address"],
  ["https://192.168.0.1/", "private_address"],
])("refuses %s", async (url, code) => {
  const { fetch, sent } = send(url);
  await expect(sent).rejects.toMatchObject({ code });
  expect(fetch).not.toHaveBeenCalled();
});

test("sends no cookie, and does not have the reply decompressed twice", async () => {
  const { fetch, sent } = send(
    "https://api.example.com/",
    new Response(null, { headers: { "content-encoding": "br" } }),
  );
  expect((await sent).headers).toEqual({});
  expect(fetch.mock.calls[0][1]).toMatchObject({ credentials: "omit", redirect: "manual" });
  expect(fetch.mock.calls[0][1].headers).toEqual({ accept: "*/*" });
});

test("refuses a redirect", async () => {
  const { sent } = send("https://api.example.com/", { type: "opaqueredirect" });
  await expect(sent).rejects.toMatchObject({ code: "redirect_not_allowed" });
});
