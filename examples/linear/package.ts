import { definePackage, Response } from "toolcell/guest/sdk";

definePackage({
  id: "linear",
  name: "Linear",
  version: "0.1.0",
  description: "List and open issues in Linear.",
  origin: "https://api.linear.app",
  credential: {
    vendor: "linear",
    handle: "linear_key",
    injection: { type: "header", name: "authorization" },
    auth: { method: "api_key", display_name: "Linear", fields: [{ handle: "linear_key", label: "Personal API key" }] },
  },
  throttled: { "400": ["RATELIMITED"] },
});

class Problem {
  message!: string;
}

class Problems {
  /** @minItems 1 */
  errors!: Problem[];
}

/** GraphQL answers 200 whether or not it has failed. */
export function isError(response: Response): bool {
  return response.tryJson<Problems>() !== null;
}

export function explainError(response: Response): string | null {
  const problems = response.tryJson<Problems>();
  return problems ? `Linear says: ${problems.errors[0].message}` : null;
}
