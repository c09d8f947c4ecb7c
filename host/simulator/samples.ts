import { renderPdf } from "./render.ts";
import { type FileSeed, seedFile, seedSharedDrive } from "./seed.ts";
import type { Store } from "./store.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

const LAUNCH_PLAN = `# Launch plan

We launch on 14 March, once the security review is done.

![][image1]

## Open questions

- Who writes the announcement?
- Is the budget approved?

[image1]: <data:image/png;base64,${PIXEL}>
`;

function sampleFiles(): FileSeed[] {
  return [
    { id: "projects", name: "Projects", folder: true },
    { id: "archive", name: "Archive", folder: true, parent: "projects" },
    {
      id: "launch-plan",
      name: "Launch plan",
      parent: "projects",
      markdown: LAUNCH_PLAN,
      permissions: [{ type: "user", role: "commenter", emailAddress: "editor@example.com" }],
      comments: [
        {
          author: "editor@example.com",
          quote: "14 March",
          content: "Can we move this to April?",
          replies: [{ author: "editor@example.com", content: "Never mind, March works." }],
        },
      ],
    },
    {
      id: "budget",
      name: "Budget",
      parent: "projects",
      tabs: {
        Costs: [
          ["Item", "Amount"],
          ["Hosting", 1200],
          ["Design", 3400],
        ],
        Approvals: [
          ["Team", "Status"],
          ["Finance", "Approved"],
        ],
      },
    },
    { id: "kickoff", name: "Kickoff", parent: "projects", slides: ["Kickoff\nWhy now", "Timeline\nLaunch in March"] },
    { id: "notes", name: "notes.md", mimeType: "text/markdown", content: "# Notes\n\n- Book the launch room\n" },
    { id: "old-draft", name: "Old draft.txt", parent: "archive", content: "Superseded by the launch plan.\n" },
    { id: "contract", name: "Contract.pdf", mimeType: "application/pdf", content: renderPdf(["Payment in 30 days."]) },
    { id: "plan-shortcut", name: "Current plan", target: "launch-plan" },
    { id: "scratch", name: "Scratch.txt", content: "Nothing here.\n", trashed: true },
    { id: "handbook", name: "Handbook", parent: "team-drive", markdown: "# Handbook\n\nAsk before you delete.\n" },
    {
      id: "price-list",
      name: "Price list.csv",
      mimeType: "text/csv",
      content: "plan,price\nbasic,5\nteam,12\n",
      owner: "sales@example.com",
      permissions: [
        { type: "user", role: "reader", emailAddress: "owner@example.com" },
        { type: "anyone", role: "reader", allowFileDiscovery: false },
      ],
    },
  ];
}

export function seedSamples(store: Store): void {
  seedSharedDrive(store, { id: "team-drive", name: "Team" });
  for (const file of sampleFiles()) seedFile(store, file);
}
