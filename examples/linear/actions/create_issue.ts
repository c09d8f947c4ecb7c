import { action, route } from "toolcell/guest/sdk";
import { ISSUE_FIELDS, Issue } from "../issue";

class Input {
  /** The team's id, from Linear's "Copy model UUID" command. */
  team_id!: string;
  /** @minLength 1 */
  title!: string;
  /** In Markdown. */
  description: string | null = null;
}

class Output {
  issue!: Issue;
}

class Data {
  issueCreate!: Output;
}

class Reply {
  data!: Data;
}

const create = route<Reply>("POST /graphql", {
  json: {
    query: `mutation($input: IssueCreateInput!) {{ issueCreate(input: $input) {{ issue ${ISSUE_FIELDS} }} }}`,
    variables: { input: { teamId: "{team_id}", title: "{title}", description: "{description}" } },
  },
});

action({ preview: [{ text: "Open the issue {title}" }] });

/** Open an issue. */
export function run(_input: Input): Output {
  return create.send().data.issueCreate;
}
