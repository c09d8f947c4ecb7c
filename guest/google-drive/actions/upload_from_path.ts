import { action, invalidParameters, route } from "toolcell/guest/sdk";
import { upload } from "toolcell/guest/sdk/services/transfer";
import { created, NEW_ID, newId } from "../create";
import { conversionOf, typeByExtension } from "../formats";
import { checkVersion, DETAILS_QUERY, FileDetails, fileToChange } from "../lookup";
import { refuseLoss } from "../loss";
import { DOCUMENT, isBinary, isNative, PRESENTATION, SPREADSHEET } from "../mime";
import { CAN_EDIT, NO_SHORTCUT, SAME_VERSION } from "../requires";
import { nonBlank } from "../text";
import { RESTORE_CONTENT, TRASH_NEW_UPLOAD } from "../undo";
import { ANY_TYPE, RESUMABLE, replace, UploadResult, verified } from "../uploaded";

class Input {
  /** In a folder that the operator allows. @minLength 1 @maxLength 4096 */
  path!: string;
  /** Default: the local name. @minLength 1 */
  name: string | null = null;
  /** The folder. Default: My Drive. @id file */
  parent_id: string | null = null;
  /** Of the local file. Default: by its extension. */
  mime_type: string | null = null;
  /** Make a Google Doc, Sheet or Slides. */
  convert: bool = false;
  /** Replace this file's content instead. @id file */
  file_id: string | null = null;
  /** With `file_id`: change nothing unless it has this `version`. */
  expected_version: string | null = null;
  /** As in replace_content. */
  allow_loss: bool = false;
}

const CREATE = "POST /upload/drive/v3/files";
const QUERY = [DETAILS_QUERY, RESUMABLE];
const CONVERTED = { $oneOf: [DOCUMENT, SPREADSHEET, PRESENTATION] };

// No rule can say "the last part of the path", so the default name is open.
const named = route<FileDetails>(CREATE, {
  when: "!file_id !convert name",
  query: QUERY,
  headers: ANY_TYPE,
  json: { id: NEW_ID, name: "{name}", parents: ["{parent_id}"] },
  repeatable: NEW_ID,
});

const unnamed = route<FileDetails>(CREATE, {
  when: "!file_id !convert !name",
  query: QUERY,
  headers: ANY_TYPE,
  json: { id: NEW_ID, name: "*", parents: ["{parent_id}"] },
  repeatable: NEW_ID,
});

const namedConversion = route<FileDetails>(CREATE, {
  when: "!file_id convert name",
  query: QUERY,
  headers: ANY_TYPE,
  json: { name: "{name}", parents: ["{parent_id}"], mimeType: CONVERTED },
  noFormulas: { mimeType: SPREADSHEET },
});

const unnamedConversion = route<FileDetails>(CREATE, {
  when: "!file_id convert !name",
  query: QUERY,
  headers: ANY_TYPE,
  json: { name: "*", parents: ["{parent_id}"], mimeType: CONVERTED },
  noFormulas: { mimeType: SPREADSHEET },
});

action({
  preview: [
    {
      when: "!file_id",
      text: "Upload the local file {path} into {parent_id}",
      many: "Upload {count} local files into {parent_id}",
    },
    {
      when: "file_id",
      text: "Replace all of {file_id} with the local file {path}",
      many: "Replace {count} files with local files",
    },
  ],
  requires: [NO_SHORTCUT, SAME_VERSION, CAN_EDIT],
  undo: [TRASH_NEW_UPLOAD, RESTORE_CONTENT],

  exclusive: "file_id",
  effects: ["read_filesystem"],
  examples: [
    { prompt: "Upload the backup", arguments: { path: "backup.zip" } },
    { prompt: "Make a Sheet of the prices", arguments: { path: "prices.xlsx", convert: true } },
    { prompt: "Refresh the costs Sheet", arguments: { path: "costs.csv", file_id: "1AbC" } },
  ],
});

/** Upload a local file of any type or size, as a new file or as new content for `file_id`. */
export function run(input: Input): UploadResult {
  const type = nonBlank(input.mime_type) || typeByExtension(input.path);
  if (type && isNative(type)) throw invalidParameters('Set "convert", not a Google "mime_type".');
  return input.file_id ? revise(input, type) : create(input, type);
}

function create(input: Input, type: string | null): UploadResult {
  if (nonBlank(input.expected_version)) throw invalidParameters('"expected_version" needs "file_id".');
  const local = input.path.substring(max(input.path.lastIndexOf("/"), input.path.lastIndexOf("\\")) + 1);
  const request = input.convert
    ? (input.name ? namedConversion : unnamedConversion).with("mimeType", conversionOf(type))
    : (input.name ? named : unnamed).request();
  const id = !input.convert ? newId() : null;
  const opening = request
    .with("id", id)
    .with("name", input.name || local)
    .with("x-upload-content-type", type);
  return verified(upload(opening.describe(), id ? created.with("ids", id).describe() : null).value, null);
}

function revise(input: Input, type: string | null): UploadResult {
  if (input.name || input.parent_id) throw invalidParameters('With "file_id", rename or move with update_file.');
  const file = fileToChange();
  checkVersion(file, input.expected_version);
  const isStored = !isNative(file.mimeType);
  if (isStored && input.convert) throw invalidParameters("Only a new file can be converted.");
  if (!isStored && conversionOf(type) !== file.mimeType)
    throw invalidParameters(`It cannot become a ${file.mimeType}.`);
  if (!isStored && !input.allow_loss) refuseLoss(file.mimeType, type!);
  const sentType = isStored && !nonBlank(input.mime_type) ? file.mimeType : type;
  if (type && type !== sentType && isBinary(file.mimeType)) {
    throw invalidParameters(`"file_id" is of type ${file.mimeType}. To make it ${type}, give that as "mime_type".`);
  }
  return verified(upload(replace.with("x-upload-content-type", sentType).describe()).value, file.headRevisionId);
}
