import type { LookupAddress } from "node:dns";
import type { LookupFunction } from "node:net";
import { requirePublic } from "../../core/egress/public-address.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export async function resolvePublic(hostname: string, resolve: Resolver): Promise<LookupAddress[]> {
  const answers = await resolve(hostname);
  await requirePublic(
    hostname,
    answers.map((answer) => answer.address),
  );
  return answers;
}

/** The socket connects to the very answers that were checked, so a second answer cannot rebind the name. */
export function pinnedLookup(resolve: Resolver): LookupFunction {
  return (hostname, options, callback) => {
    resolvePublic(hostname, resolve).then(
      (answers) =>
        options.all ? callback(null, answers) : callback(null, answers[0]?.address ?? "", answers[0]?.family),
      (error: Error) => callback(error, ""),
    );
  };
}
