import { action, route } from "toolcell/guest/sdk";
import { Issue, OneIssue, Repository } from "../issue";

class Input extends Repository {
  /** @minLength 1 @maxLength 256 */
  title!: string;
  /** In Markdown. */
  body: string | null = null;
  labels: string[] | null = null;
  /** Logins. @maxItems 10 */
  assignees: string[] | null = null;
}

const create = route<Issue>("POST /repos/{owner}/{repo}/issues", {
  json: { title: "{title}", body: "{body}", labels: "{labels}", assignees: "{assignees}" },
});

action({
  preview: [{ text: "Open the issue {title} in {repo}", many: "Open {count} issues in {repo}" }],
  examples: [{ prompt: "Report the broken login", arguments: { owner: "example", repo: "app", title: "Login fails" } }],
});

/** Open an issue. */
export function run(_input: Input): OneIssue {
  return { issue: create.send() };
}
