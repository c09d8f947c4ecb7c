import { afterAll, expect, test } from "vitest";
import { buildPackage } from "../../host/authoring/build/build.ts";
import { createHarness } from "../../host/authoring/harness.ts";
import { temporaryFolder } from "../support/cli.ts";

const { folder } = await buildPackage("examples/github-issues", temporaryFolder());
const harness = await createHarness({ package: folder });
afterAll(() => harness.close());

const REPOSITORY = { owner: "example", repo: "app.js" };
const ISSUES = "https://api.github.com/repos/example/app.js/issues";
const SHOWN = { number: 7, title: "Login fails", state: "open", comments: 2, updated_at: "2026-05-01T10:00:00Z" };
const ISSUE = {
  ...SHOWN,
  html_url: "https://example.com/7",
  body: null,
  user: { login: "example", id: 1 },
  labels: [],
};
const OUTPUT = { ...SHOWN, url: "https://example.com/7", author: { login: "example" } };

test("list_issues leaves out pull requests and follows the link header", async () => {
  const reply = { json: [ISSUE, { ...ISSUE, pull_request: {} }], headers: { link: `<${ISSUES}?page=2>; rel="next"` } };
  const params = { ...REPOSITORY, labels: ["bug", "good first"], changed_within_days: 2 };
  const { result, requests } = await harness.call("github-issues.list_issues", params, [reply]);
  const { since, ...query } = Object.fromEntries(new URL(requests[0].url).searchParams);
  expect(query).toEqual({ state: "open", labels: "bug,good first", per_page: "30", page: "1" });
  expect((Date.now() - Date.parse(since)) / 86_400_000).toBeCloseTo(2);
  expect(requests[0].headers).toMatchObject({
    authorization: "Bearer test-token",
    "x-github-api-version": "2022-11-28",
  });
  expect(result).toEqual({ ok: true, output: { issues: [OUTPUT], next_page: 2 } });
});

test("create_issue sends what was given, and passes on GitHub's reason", async () => {
  const reply = { status: 422, json: { message: "Validation Failed", errors: [{ field: "assignees" }] } };
  const params = { ...REPOSITORY, title: "A", assignees: ["nobody"] };
  const { result, requests } = await harness.call("github-issues.create_issue", params, [reply]);
  expect(requests).toMatchObject([{ method: "POST", url: ISSUES, body: '{"title":"A","assignees":["nobody"]}' }]);
  expect(result.error).toMatchObject({ code: "api_status_422", message: 'Validation Failed: [{"field":"assignees"}]' });
});

test("update_issue can empty the labels and the body, and needs a change", async () => {
  const update = (change: object) =>
    harness.call("github-issues.update_issue", { ...REPOSITORY, number: 7, ...change }, [{ json: ISSUE }]);
  const { result, requests } = await update({ body: "", labels: [] });
  expect(requests).toMatchObject([{ method: "PATCH", url: `${ISSUES}/7`, body: '{"body":"","labels":[]}' }]);
  expect(result).toEqual({ ok: true, output: { issue: OUTPUT } });
  expect((await update({})).result.error.code).toBe("invalid_parameters");
});
