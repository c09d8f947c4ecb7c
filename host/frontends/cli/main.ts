import { runProgram } from "./program.ts";

await runProgram((name) => import(`./commands/${name}.ts`));
