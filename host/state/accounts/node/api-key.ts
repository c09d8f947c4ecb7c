import { SetupError } from "../../../core/common/failure.ts";
import { member } from "../../../core/common/json.ts";
import type { HeaderMap } from "../../../core/egress/egress.ts";
import type { Endpoints } from "../../../core/egress/endpoints.ts";
import { Keyring } from "../../../core/egress/keyring.ts";
import { Scrubber } from "../../../core/egress/scrubber.ts";
import type { ApiKeyRecipe } from "../recipe.ts";
import { askVendor } from "./vendor.ts";

/** Tries the keys, by handle, on the recipe's `validation` address, if it has one. */
export async function checkKeys(
  { validation }: ApiKeyRecipe,
  keys: Readonly<Record<string, string>>,
  endpoints: Endpoints,
): Promise<void> {
  if (!validation) return;
  const url = new URL(validation.url);
  const { inject: injection } = validation;
  const keyring = new Keyring(new Scrubber());
  await keyring.add({
    need: { handle: injection.handle, vendor: url.host, scopes: [], audience: url.origin, injection, required: true },
    credential: { account: "", secret: async () => member(keys, injection.handle) ?? "", renew: async () => undefined },
  });
  const headers: HeaderMap = {};
  const { status } = await askVendor({ url: keyring.inject(url, headers), headers }, endpoints);
  if (validation.success_status.includes(status)) return;
  throw new SetupError(`${url.host} answered ${status} to that key, so it was not saved.`);
}
