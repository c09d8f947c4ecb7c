import { refusal } from "./refusal.ts";

/**
 * Throws unless every address is public. One that DNS64 made is judged by the IPv4 address inside it. Any other IPv6
 * address that wraps an IPv4 one counts as not public.
 */
export async function requirePublic(hostname: string, addresses: readonly string[]): Promise<void> {
  const { default: ipaddr } = await import("ipaddr.js");
  for (const address of addresses) {
    let parsed = ipaddr.parse(address);
    if (parsed.kind() === "ipv6" && parsed.match(ipaddr.parseCIDR("64:ff9b::/96"))) {
      parsed = ipaddr.fromByteArray(parsed.toByteArray().slice(12));
    }
    // Public IPv6 lies in 2000::/3. ipaddr.js calls the unassigned rest "unicast" too.
    const assigned = parsed.kind() === "ipv4" || parsed.match(ipaddr.parseCIDR("2000::/3"));
    const range = assigned || parsed.range() !== "unicast" ? parsed.range() : "reserved";
    if (range !== "unicast") throw refusal("private_address", `${hostname} is not a public address (${range})`);
  }
}
