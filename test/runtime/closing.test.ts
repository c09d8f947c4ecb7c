import { expect, test, vi } from "vitest";
import { openHost } from "../../host/node/open.ts";

/** A host with one call that waits for a person. */
async function waitingHost() {
  const { host, state } = await openHost({ credentials: { google: "token-0123456789" } });
  let result;
  const question = await new Promise((asked) => {
    const approve = (request) => new Promise(() => asked(request));
    result = host.invoke("google-drive.trash_file", { file_id: "notes" }, { approve });
  });
  const steps = [];
  vi.spyOn(state.audit, "record").mockImplementation(async () => {
    await new Promise((resolve) => setImmediate(resolve));
    steps.push("audited");
  });
  vi.spyOn(state, "close").mockImplementation(async () => void steps.push("closed"));
  return { host, question, result, steps };
}

test("each of two who close a host waits until its calls are audited", async () => {
  const { host, result, steps } = await waitingHost();
  await Promise.race([host.close(), host.close()]);
  expect(steps).toEqual(["audited", "closed"]);
  expect((await result).error.code).toBe("cancelled");
});

test("a host may be closed again by code that hears of its closing", async () => {
  const { host, question, steps } = await waitingHost();
  question.signal.addEventListener("abort", () => host.close());
  await host.close();
  expect(steps).toEqual(["audited", "closed"]);
});

test("a host that is closing starts no call", async () => {
  const { host } = await waitingHost();
  void host.close();
  const approve = vi.fn(() => false);
  const { error } = await host.invoke("google-drive.trash_file", { file_id: "notes" }, { approve });
  expect([error.message, approve.mock.calls]).toEqual(["The host has been closed.", []]);
});
