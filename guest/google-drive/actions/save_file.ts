import { action, invalidParameters } from "toolcell/guest/sdk";
import { save } from "toolcell/guest/sdk/services/transfer";
import { ContentResult, contentSource, exportType, largeExportSource } from "../content";
import { DOCX, PPTX, typeByExtension, XLSX } from "../formats";
import { resolveFile } from "../lookup";
import { nonBlank } from "../text";

class Input {
  /** @id file */
  file_id!: string;
  /** With the file's name, in a folder that the operator allows. @minLength 1 @maxLength 4096 */
  path!: string;
  overwrite: bool = false;
  /** For a Doc, Sheet or Slides. Default: by the extension of `path`, else Office. */
  export_mime_type: string | null = null;
}

class Output extends ContentResult {
  /** Where it was saved. */
  path!: string;
  /** In bytes. */
  size!: i64;
  sha256!: string;
}

action({
  preview: [
    { text: "Save {file_id} to the local file {path}", many: "Save {count} files to the local disk" },
    { when: "overwrite", text: "Overwrite any file that is there", many: "overwrite any that are there" },
  ],

  effects: ["write_filesystem"],
  examples: [{ prompt: "Save the plan as a PDF", arguments: { file_id: "1AbC", path: "plan.pdf" } }],
});

/** Save a file of any type or size to the local disk. To read its text, use download_file. */
export function run(input: Input): Output {
  const found = resolveFile();
  const asked = nonBlank(input.export_mime_type);
  const type = exportType(found.file.mimeType, asked ? asked : typeByExtension(input.path), DOCX, XLSX, PPTX);
  if (asked && !type && asked !== found.file.mimeType) {
    throw invalidParameters('A stored file takes no "export_mime_type".');
  }
  const served = save(contentSource(found, type));
  const link = largeExportSource(found, type, served.errorReply);
  const saved = (link ? save(link) : served).value;

  const output = new Output();
  output.describe(found, type);
  output.path = saved.path;
  output.size = saved.size;
  output.sha256 = saved.sha256;
  return output;
}
