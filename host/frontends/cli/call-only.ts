// The entry of the bundle that `bin.ts` runs for `toolcell call`.
import * as call from "./commands/call.ts";
import { runProgram } from "./program.ts";

void runProgram(async () => call);
