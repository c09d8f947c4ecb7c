import { Json, Response } from "toolcell/guest/sdk";

export class Reply {
  status!: i32;
  /** The API's answer, as it came. Absent if it was empty. */
  body: Json | null = null;
  /** The Link header, which names further pages. */
  link: string | null = null;
}

/** Fails on a status outside 2xx, or a body that is not JSON. */
export function jsonReply(response: Response): Reply {
  response.check();
  return replyOf(response, response.bytes.length > 0 ? response.json<Json>() : null);
}

/** Fails on a status outside 2xx. */
export function textReply(response: Response): Reply {
  response.check();
  return replyOf(response, response.bytes.length > 0 ? Json.from(response.text()) : null);
}

function replyOf(response: Response, body: Json | null): Reply {
  return { status: response.status, body, link: response.header("link") };
}
