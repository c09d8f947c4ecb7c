export { runUnitTests } from "./authoring/build/unit-tests.ts";
export { createHarness, type Harness } from "./authoring/harness.ts";
export { type DriveSimulator, startDriveSimulator } from "./simulator/index.ts";
