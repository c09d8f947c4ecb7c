import { expect } from "vitest";
import { setUp } from "../resources/support.ts";

export const PLAN = `# Launch plan

We launch on **14 March**, once teh [security review](https://example.com/review) is done. 🎉 Then we rest.

![][image1]

## Open questions

- Who writes the announcement?
- Is the budget approved?

| Team | Ready |
| --- | --- |
| Legal | Yes |
| Sales | No |

The end.

[image1]: <data:image/png;base64,AAAA>
`;

export const COSTS = {
  Costs: [
    ["Item", "Team", "Amount"],
    ["Hosting", "Ops", 1200],
    ["Design", "", { formula: "=1700*2", value: 3400 }],
  ],
  "Bob's Q1": [["a", "", "c"]],
};

/** A Doc, a Sheet and Slides in the folder `work`, and a host that approves every call and keeps a history. */
export async function useEditors(options = {}) {
  const world = await setUp({ history: true, approve: async () => true, ...options.host });
  const { drive, host, call, add } = world;
  world.folder("work");
  add("doc", { parent: "work", markdown: PLAN, comments: [{ content: "Firm?", quote: "14 March" }] });
  add("sheet", { parent: "work", tabs: COSTS });
  add("deck", { parent: "work", slides: ["Kickoff\nWhy now", "Timeline\nLaunch in March"] });

  /** A request of someone else's, straight to the simulator. */
  async function api(line, body = undefined, token = drive.token) {
    const [method, path] = line.split(" ");
    const headers = { authorization: `Bearer ${token}` };
    return (await fetch(drive.url + path, { method, headers, body: body && JSON.stringify(body) })).json();
  }
  async function batch(path, requests, more = {}) {
    expect((await api(`POST ${path}:batchUpdate`, { requests, ...more })).error).toBeUndefined();
  }
  return {
    ...world,
    api,
    changeDoc: (requests, more = {}) => batch("/v1/documents/doc", requests, more),
    changeDeck: (requests) => batch("/v1/presentations/deck", requests),
    markdown: (id = "doc") => String(drive.content(id)),
    tabs: (id = "sheet") => drive.file(id).revisions.at(-1).tabs,
    /** All that the three APIs show of the files. */
    snapshot: (doc = "doc") =>
      Promise.all([
        api(`GET /v1/documents/${doc}?includeTabsContent=true&fields=tabs`),
        api("GET /v4/spreadsheets/sheet?includeGridData=true"),
        api("GET /v1/presentations/deck?fields=slides"),
      ]),
    async ok(action, params) {
      const { output, error } = await call(action, params);
      expect(error).toBeUndefined();
      return output;
    },
    /** The failure of a call that must fail, and send no write. */
    async refused(action, params) {
      const before = world.writes().length;
      const { error } = await call(action, params);
      expect(world.writes()).toHaveLength(before);
      return error;
    },
    /** Undoes the newest changes, and gives how each went. */
    async undo(count = Infinity) {
      const changes = (await host.history()).filter(({ undone }) => !undone).slice(0, count);
      return (await host.undo(changes.map(({ id }) => id))).map(({ error }) => error?.code ?? "ok");
    },
  };
}

export const edit = (find, replace, more = {}) => ({ file_id: "doc", edits: [{ find, replace }], ...more });
export const replaceAll = (text, replaceText) => ({ replaceAllText: { containsText: { text }, replaceText } });
