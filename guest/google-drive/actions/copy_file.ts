import { action, invalidParameters, route } from "toolcell/guest/sdk";
import { create, NEW_ID } from "../create";
import { FILE_QUERY, File, FileResult } from "../file";
import { fileToChange } from "../lookup";
import { isNative } from "../mime";

class Input {
  /** @id file */
  file_id!: string;
  /** Default: the same name. @minLength 1 */
  name: string | null = null;
  /** The folder. Default: beside the original. @id file */
  parent_id: string | null = null;
}

const COPY = "POST /drive/v3/files/{file_id}/copy";

const renamed = route<File>(COPY, {
  when: "name",
  query: FILE_QUERY,
  json: { id: NEW_ID, name: "{name}", parents: ["{parent_id}"] },
  repeatable: NEW_ID,
});

// Without a name, Drive would call it "Copy of …".
const sameName = route<File>(COPY, {
  when: "!name",
  query: FILE_QUERY,
  json: { id: NEW_ID, name: "{metadata.name}", parents: ["{parent_id}"] },
  repeatable: NEW_ID,
});

action({ examples: [{ prompt: "Start May's report from the template", arguments: { file_id: "1AbC", name: "May" } }] });

/** Copy a file, without its sharing or comments. Folders cannot be copied. */
export function run(input: Input): FileResult {
  const original = fileToChange();
  if (original.isFolder) throw invalidParameters('"file_id" is a folder. Use create_folder, and copy each file.');
  const copy = input.name ? renamed.request() : sameName.with("name", original.name);
  return { file: isNative(original.mimeType) ? copy.send() : create(copy) };
}
