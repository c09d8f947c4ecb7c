import { CallError, messageOf } from "../common/failure.ts";
import type { Package, ToolDefinition } from "../model/definition.ts";
import { checkWith, type SchemaCheck } from "./check.ts";

export interface ToolChecks {
  readonly input: SchemaCheck;
  readonly output: SchemaCheck | undefined;
}

/** The checks of a tool's input and output. Throws `invalid_schema`, for this tool alone, if one does not compile. */
export async function compileToolChecks(owner: Package, tool: ToolDefinition): Promise<ToolChecks> {
  const built = await owner.validators?.(tool.id);
  if (built) return { input: checkWith(built.input), output: built.output && checkWith(built.output) };
  const { compileSchema } = await import("./compile.ts");
  try {
    return { input: compileSchema(tool.inputSchema), output: tool.outputSchema && compileSchema(tool.outputSchema) };
  } catch (error) {
    const message = `A schema of ${tool.id} cannot be used: ${messageOf(error)}. Its author must mend it.`;
    throw new CallError("executor", "invalid_schema", message);
  }
}
