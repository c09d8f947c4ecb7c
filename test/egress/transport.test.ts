import { once } from "node:events";
import { Socket } from "node:net";
import tls from "node:tls";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Deadline } from "../../host/core/common/deadline.ts";
import { checkEndpoints } from "../../host/core/egress/endpoints.ts";
import { requirePublic } from "../../host/core/egress/public-address.ts";
import { pinnedLookup } from "../../host/node/transport/address.ts";
import { createNodeTransport } from "../../host/node/transport/transport.ts";
import { API, puppet, reply, tryRequest } from "../support/puppet.ts";
import { serve } from "../support/server.ts";

const answering =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
const unresolvable = () => Promise.reject(Object.assign(new Error("no such name"), { code: "ENOTFOUND" }));

function transportWith(options) {
  const { transport, close } = createNodeTransport({ env: {}, resolve: unresolvable, ...options });
  onTestFinished(close);
  return transport;
}

const get = (transport, url) => transport({ method: "GET", url, headers: {}, deadline: new Deadline(60_000) });

async function throughServer(handler) {
  const endpoints = { [API]: (await serve(handler)).url };
  return { endpoints, transport: transportWith({ endpoints }) };
}

describe("addresses", () => {
  // These are only classified. Nothing connects to them.
  test.each([
    ["loopback", "127.0.0.1"],
    ["unspecified", "0.0.0.0"],
    ["private", "10.1.2.3"],
    ["private", "172.16.0.1"],
    ["linkLocal", "169.254.1.1"],
    ["carrierGradeNat", "100.64.0.1"],
    ["multicast", "224.0.0.1"],
    ["loopback", "::1"],
    ["uniqueLocal", "fd00::1"],
    ["linkLocal", "fe80::1"],
    ["ipv4Mapped", "::ffff:10.0.0.1"],
    ["private", "64:ff9b::a00:1"],
    ["loopback", "64:ff9b::7f00:1"],
    ["rfc6052", "64:ff9b:1::5db8:d822"],
    ["6to4", "2002:a00:1::"],
    ["teredo", "2001:0:a00:1::"],
    ["reserved", "::a00:1"],
  ])("refuses a %s answer, %s, among public ones", async (range, address) => {
    await expect(requirePublic("a.example", ["93.184.216.34", address])).rejects.toMatchObject({
      code: "private_address",
      message: expect.stringContaining(`(${range})`),
    });
  });

  test("hands the socket the very answers that it checked", async () => {
    const answers = [answering("93.184.216.34", "2606:2800:220:1::1"), answering("127.0.0.1")];
    const lookup = pinnedLookup(() => answers.shift()());
    const ask = () =>
      new Promise((resolve) => lookup("a.example", { all: true }, (error, found) => resolve(error ?? found)));
    expect((await ask()).map((answer) => answer.address)).toEqual(["93.184.216.34", "2606:2800:220:1::1"]);
    expect((await ask()).code).toBe("private_address");
  });

  test.each(["localhost", "127.0.0.1", "2130706433", "[::ffff:127.0.0.1]"])(
    "opens no connection to %s",
    async (host) => {
      const { server } = await serve(() => {});
      let connections = 0;
      server.on("connection", () => connections++);
      const transport = transportWith({ resolve: answering("127.0.0.1") });
      await expect(get(transport, `https://${host}:${server.address().port}/`)).rejects.toMatchObject({
        code: "private_address",
      });
      expect(connections).toBe(0);
    },
  );

  test.each([
    "http://10.0.0.1",
    "https://example.com",
    "http://127.0.0.1.example.com",
    "http://127.0.0.1/v1",
    "file:///x",
  ])("an endpoint cannot be %s", (target) => expect(() => checkEndpoints({ [API]: target })).toThrow(/endpoint/));
});

describe("unusual networks", () => {
  /** What a TLS socket would be given. None is opened. */
  async function attempt(host, ...addresses) {
    const given = {};
    const connect = vi.spyOn(tls, "connect").mockImplementation((options) => {
      const socket = new Socket();
      options.lookup(options.host, { all: true }, (error, answers) => {
        Object.assign(given, options, { addresses: error ? [] : answers.map(({ address }) => address) });
        socket.destroy(error ?? new Error("stopped before connecting"));
      });
      return socket;
    });
    onTestFinished(() => connect.mockRestore());
    const error = await get(transportWith({ resolve: answering(...addresses) }), `https://${host}/`).catch((e) => e);
    return { ...given, error };
  }

  test.each(["www.googleapis.com", "oauth2.googleapis.com"])("a fake-IP VPN reaches the bundled %s", async (host) => {
    const given = await attempt(host, "198.18.0.7", "fc00::7", "10.0.0.7");
    expect(given).toMatchObject({ addresses: ["198.18.0.7"], servername: host });
    expect(given.rejectUnauthorized).not.toBe(false);
  });

  test.each([
    ["api.example.com", "198.19.0.7", "fake-IP mode"],
    ["www.googleapis.com.example.com", "198.18.0.7", "fake-IP mode"],
    ["www.googleapis.com", "10.0.0.7", "(private)"],
  ])("%s at %s is still refused", async (host, address, words) => {
    expect(await attempt(host, address)).toMatchObject({
      addresses: [],
      error: { code: "private_address", message: expect.stringContaining(words) },
    });
  });

  test("DNS64 reaches a public address", async () => {
    expect((await attempt("api.example.com", "64:ff9b::5db8:d822")).addresses).toEqual(["64:ff9b::5db8:d822"]);
  });

  test("a link that takes two seconds to connect is waited for", async () => {
    expect((await attempt("api.example.com", "93.184.216.34")).autoSelectFamilyAttemptTimeout).toBeGreaterThan(2000);
  });
});

describe("proxies", () => {
  async function proxied(env, resolve = unresolvable) {
    const { server, url } = await serve(() => {});
    const tunnels = [];
    server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      socket.end("HTTP/1.1 502 No\r\n\r\n");
    });
    const error = await get(transportWith({ env: { HTTPS_PROXY: url, ...env }, resolve }), `${API}/`).catch(
      (failure) => failure,
    );
    return { tunnels, error };
  }

  test("HTTPS_PROXY is used, and named when it refuses", async () => {
    expect(await proxied({})).toMatchObject({
      tunnels: ["api.example.com:443"],
      error: { requestSent: false, message: expect.stringContaining("HTTPS_PROXY") },
    });
  });

  test("NO_PROXY is honoured", async () => {
    expect(await proxied({ NO_PROXY: ".example.com" })).toMatchObject({
      tunnels: [],
      error: { message: expect.stringContaining("no such name") },
    });
  });

  test("a private name is not handed to the proxy", async () => {
    expect(await proxied({}, answering("127.0.0.1"))).toMatchObject({
      tunnels: [],
      error: { code: "private_address" },
    });
  });
});

describe("replies over a real socket", () => {
  const limits = { messageBytes: 100_000 };

  test("arrive whole, in pieces or compressed", async () => {
    const text = "0123456789".repeat(9000);
    const options = await throughServer((request, response) => {
      if (request.url === "/gzip") return response.setHeader("content-encoding", "gzip").end(gzipSync(text));
      response.write(text.slice(0, 10), () => setTimeout(() => response.end(text.slice(10)), 10));
    });
    for (const path of ["/gzip", "/pieces"])
      expect((await tryRequest(["GET", path], { ...options, limits })).got.body).toBe(text);
  });

  test("that never end are cut at the limit", async () => {
    let closed;
    const options = await throughServer((_, response) => {
      closed = once(response, "close");
      let left = 2000;
      const pour = () => left-- > 0 && response.write(Buffer.alloc(65_536), pour);
      pour();
    });
    const { got } = await tryRequest(["GET", "/"], { ...options, limits: { ...limits, timeoutMs: 20_000 } });
    expect(got).toMatchObject({ kind: "output_too_large", code: "reply_too_large" });
    await closed;
  });

  test.each([
    ["gzip", gzipSync(Buffer.alloc(50_000_000)), "reply_too_large"],
    ["gzip", Buffer.from("not gzip"), "malformed_reply"],
    ["br", Buffer.from("unasked for"), "malformed_reply"],
  ])("in %s that cannot be used fail as %#", async (encoding, body, code) => {
    const options = await throughServer((_, response) => response.setHeader("content-encoding", encoding).end(body));
    expect((await tryRequest(["GET", "/"], { ...options, limits })).got.code).toBe(code);
  });

  test("that trickle meet the deadline, and the socket is closed", async () => {
    let closed;
    const options = await throughServer((_, response) => {
      closed = once(response, "close");
      const timer = setInterval(() => response.write("."), 20);
      response.on("close", () => clearInterval(timer));
    });
    const { run } = puppet(({ send }) => send("GET", "/"), { ...options, limits: { timeoutMs: 1500 } });
    expect((await run()).error).toMatchObject({ kind: "executor", code: "timeout" });
    await closed;
  });

  test("that are cut short are never taken as whole", async () => {
    const options = await throughServer((request, response) => {
      response.writeHead(200, { "content-length": 100 }).write("{}", () => request.socket.destroy());
    });
    expect((await tryRequest(["POST", "/"], options)).got.code).toBe("outcome_unknown");
  });

  test("a write to a closed port is known not to have been sent", async () => {
    const { server, url } = await serve(() => {});
    await once(server.close(), "close");
    const endpoints = { [API]: url };
    const { got } = await tryRequest(["POST", "/"], { endpoints, transport: transportWith({ endpoints }) });
    expect(got).toMatchObject({ code: "transport_error", requestSent: false });
  });
});

test("a reply that arrives all at once is held to the same limit", async () => {
  const { got } = await tryRequest(["GET", "/"], {
    limits: { messageBytes: 100 },
    server: () => reply(200, "x".repeat(101)),
  });
  expect(got.code).toBe("reply_too_large");
});

test("a proxy setting that is no URL is named, without its password, and no write is in doubt", async () => {
  const transport = transportWith({ env: { HTTPS_PROXY: "http://user:hunter2@[" } });
  const { got } = await tryRequest(["POST", "/"], { transport });
  expect(got).toMatchObject({ code: "invalid_proxy", requestSent: false });
  expect(got.message).not.toContain("hunter2");
});
