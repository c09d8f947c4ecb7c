import { buildBrowser } from "./build-browser.ts";
import { buildGuests } from "./build-guests.ts";
import { buildReview } from "./build-review.ts";
import { bundleHost } from "./bundle-host.ts";
import { compileFormats } from "./compile-schemas.ts";
import { emitTypes } from "./emit-types.ts";
import { indexGuests } from "./index-guests.ts";
import { prepareGuests } from "./prepare-guests.ts";
import { vendorTools } from "./vendor.ts";

compileFormats();
await vendorTools();
await bundleHost();
await buildBrowser();
await buildReview();
await buildGuests();
await indexGuests();
await prepareGuests();
emitTypes();
