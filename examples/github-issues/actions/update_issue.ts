import { action, invalidParameters, route } from "toolcell/guest/sdk";
import { Issue, OneIssue, Repository } from "../issue";

class Input extends Repository {
  /** @minimum 1 @id issue */
  number!: i32;
  /** @minLength 1 @maxLength 256 */
  title: string | null = null;
  body: string | null = null;
  /** @enum open closed */
  state: string | null = null;
  /** Replaces all of its labels. */
  labels: string[] | null = null;
}

const update = route<Issue>("PATCH /repos/{owner}/{repo}/issues/{number}", {
  json: { title: "{title}", body: "{body}", state: "{state}", labels: "{labels}" },
  repeatable: true,
});

action({
  preview: [
    { when: "state", text: "Mark the issue {number} in {repo} as {state}", many: "Mark {count} issues as {state}" },
    { when: "title", text: "Retitle the issue {number} in {repo} as {title}" },
    { when: "body", text: "Rewrite the issue {number} in {repo}", diff: { before: "number.body", after: "body" } },
    { when: "labels", text: "Label the issue {number} in {repo} as {labels}" },
  ],
  undo: [
    {
      when: "state",
      action: "update_issue",
      arguments: { owner: "{owner}", repo: "{repo}", number: "{number}", state: "{number.state}" },
      expect: { "number.state": "{state}" },
      done: { "number.state": "{number.state}" },
    },
    // A step with no action says that these changes cannot be undone.
    { when: "title" },
    { when: "body" },
    { when: "labels" },
  ],
  examples: [{ prompt: "Close issue 7", arguments: { owner: "example", repo: "app", number: 7, state: "closed" } }],
});

/** Close, reopen, retitle, rewrite or relabel an issue. What is not given stays as it is. */
export function run(input: Input): OneIssue {
  if (input.title === null && input.body === null && input.state === null && input.labels === null) {
    throw invalidParameters("Give at least one of title, body, state and labels.");
  }
  return { issue: update.send() };
}
