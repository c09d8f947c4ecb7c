// Resolves a host name to the addresses that a socket may connect to.
import type { LookupAddress } from "node:dns";
import { BlockList, type LookupFunction } from "node:net";
import { requirePublic } from "../../core/egress/public-address.ts";
import { refusal } from "../../core/egress/refusal.ts";
import { bundledNames, loadBundled } from "../packages/bundled.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

/** A VPN in fake-IP mode answers every lookup from this range, and then connects by the name itself. */
const FAKE_IP = new BlockList();
FAKE_IP.addSubnet("198.18.0.0", 15);

/**
 * Throws `private_address` unless the answers are public. Fake-IP answers hide where a name leads, so they pass only
 * for a bundled package's host: no stranger controls that name, and its certificate is still checked.
 */
export async function resolveAllowed(hostname: string, resolve: Resolver): Promise<LookupAddress[]> {
  const answers = await resolve(hostname);
  const fake = answers.filter(({ address, family }) => family === 4 && FAKE_IP.check(address));
  if (fake.length === 0) {
    await requirePublic(
      hostname,
      answers.map((answer) => answer.address),
    );
    return answers;
  }
  if (isBundledHost(hostname)) return fake;
  const advice = "If a VPN in fake-IP mode gave that answer, set it to give this name's real address";
  throw refusal("private_address", `${hostname} is not a public address (198.18.0.0/15). ${advice}`);
}

/** For a socket's `lookup`. It connects to the very answers that were checked, so DNS cannot rebind the name. */
export function pinnedLookup(resolve: Resolver): LookupFunction {
  return (hostname, options, callback) => {
    resolveAllowed(hostname, resolve).then(
      (answers) =>
        options.all ? callback(null, answers) : callback(null, answers[0]?.address ?? "", answers[0]?.family),
      (error: Error) => callback(error, ""),
    );
  };
}

/** Whether a bundled package declares this host: as an audience, a network target or its token endpoint. */
function isBundledHost(hostname: string): boolean {
  const declared = bundledNames().flatMap((name) => {
    const { tools, auth } = loadBundled(name).definition;
    const audiences = tools.flatMap((tool) => tool.credentials.map((need) => need.audience));
    const tokenEndpoints = Object.values(auth).flatMap(({ token_endpoint: url }) => (url ? [String(url)] : []));
    return [
      ...[...audiences, ...tokenEndpoints].map((url) => new URL(url).hostname),
      ...tools.flatMap((tool) => tool.networkTargets.map((target) => target.host_pattern)),
    ];
  });
  return declared.includes(hostname) || declared.includes(hostname.replace(/^[^.]+\./, "*."));
}
