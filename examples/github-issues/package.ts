import { definePackage, Json, Response } from "toolcell/guest/sdk";

definePackage({
  id: "github-issues",
  name: "GitHub issues",
  version: "0.1.0",
  description: "List, open and change the issues of a GitHub repository.",
  origin: "https://api.github.com",
  credential: {
    vendor: "github",
    handle: "github_token",
    injection: { type: "header", name: "authorization", prefix: "Bearer " },
    auth: {
      method: "api_key",
      display_name: "GitHub",
      fields: [{ handle: "github_token", label: "Personal access token" }],
    },
  },
  ids: { name: { characters: "-_." }, issue: { characters: "" } },
  // The host sends this itself, to tell the person which issue a number means.
  resources: {
    issue: {
      lookups: { issue: { url: "https://api.github.com/repos/{owner}/{repo}/issues/{id}" } },
      facts: { name: "issue.title", state: "issue.state", body: "issue.body || ''" },
    },
  },
  headers: { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" },
  throttled: { "403": ["rate limit"] },
});

class Problem {
  message!: string;
  /** Objects or strings, by endpoint. */
  errors: Json | null = null;
}

export function explainError(response: Response): string | null {
  if (response.status === 404) return "GitHub has no such repository or issue, or the token cannot see it.";
  const problem = response.tryJson<Problem>();
  if (!problem) return null;
  const errors = problem.errors;
  return errors ? `${problem.message}: ${errors.toString()}` : problem.message;
}
