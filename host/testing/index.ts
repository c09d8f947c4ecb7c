export { runUnitTests } from "../build/unit-tests.ts";
export { type DriveSimulator, startDriveSimulator } from "./drive/index.ts";
export { createHarness, type Harness } from "./harness.ts";
