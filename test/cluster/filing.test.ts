import { onTestFinished } from "vitest";
import { testFiling } from "../support/filing.ts";
import { startValkey } from "../support/valkey.ts";

testFiling(async () => {
  const valkey = await startValkey("--appendfsync", "no");
  onTestFinished(() => valkey.close());
  return valkey.url;
});
