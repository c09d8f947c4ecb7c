import { toolOf } from "../support/puppet.ts";

/** A prepared call, as far as the waiting store reads one. */
export function callOf(
  args,
  { user = "local", account = "default", tool = "puppet.run", digest = "d", links = undefined } = {},
) {
  return {
    package: { definition: { digest } },
    tool: toolOf({ id: tool }),
    args,
    links,
    origin: "loop_run",
    user,
    account,
  };
}

export function previewOf(text, more = {}) {
  return { text, exposes: false, undoable: true, ...more };
}

/** Posts these calls as one request. */
export function post(waiting, calls, text = "Do it") {
  const each = calls.map((call) => ({ call, preview: previewOf(text), shown: { readers: ["anyone"] } }));
  return waiting.post(each, previewOf(text));
}

export async function answer(waiting, id, approved, user = "local") {
  const request = await waiting.find(user, id);
  return request !== undefined && waiting.answer(user, request, approved, "terminal");
}

/** What `take` gives for these calls: true, false or undefined. */
export async function take(waiting, ...calls) {
  return (await waiting.take(calls)).map((each) => each?.approved);
}
