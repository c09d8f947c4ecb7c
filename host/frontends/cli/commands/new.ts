import type { Command } from "commander";
import { createProject } from "../../../authoring/build/scaffold.ts";

export default function define(command: Command): void {
  command
    .description("Start a project with one action, its tests and editor support.")
    .argument("<name>", "the new folder; its last part becomes the package's id")
    .action(create);
}

function create(folder: string): void {
  createProject(folder);
  console.log(`Made ${folder}. Next:\n\n  cd ${folder}\n  npm install\n  npx toolcell test\n  npx toolcell build`);
}
