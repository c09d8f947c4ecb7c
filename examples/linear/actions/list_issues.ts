import { action, route } from "toolcell/guest/sdk";
import { ISSUE_FIELDS, Issue } from "../issue";

class Input {
  /** The team's key, such as ENG. */
  team!: string;
  /** @minimum 1 @maximum 500 */
  limit: i32 = 50;
}

class Output {
  issues!: Issue[];
  has_more!: bool;
}

class PageInfo {
  hasNextPage!: bool;
  endCursor: string | null = null;
}

class Page {
  nodes!: Issue[];
  pageInfo!: PageInfo;
}

class Data {
  issues!: Page;
}

class Reply {
  data!: Data;
}

const PAGE_SIZE = 100;
const QUERY =
  "query($team: String!, $first: Int!, $after: String) {{ " +
  "issues(filter: {{ team: {{ key: {{ eq: $team }} }} }}, first: $first, after: $after) " +
  `{{ nodes ${ISSUE_FIELDS} pageInfo {{ hasNextPage endCursor }} }} }}`;

// The query is a constant, so this route cannot carry a mutation.
const list = route<Reply>("POST /graphql", {
  reads: true,
  json: { query: QUERY, variables: { team: "{team}", first: "*", after: "*" } },
});

action({ examples: [{ prompt: "What is the engineering team working on?", arguments: { team: "ENG" } }] });

/** List a team's issues, newest first. */
export function run(input: Input): Output {
  let issues: Issue[] = [];
  let cursor: string | null = null;
  do {
    const first = min(PAGE_SIZE, input.limit - issues.length);
    const page: Page = list.with("first", first).with("after", cursor).send().data.issues;
    issues = issues.concat(page.nodes);
    cursor = page.pageInfo.hasNextPage && page.nodes.length > 0 ? page.pageInfo.endCursor : null;
  } while (cursor !== null && issues.length < input.limit);
  return { issues, has_more: cursor !== null };
}
