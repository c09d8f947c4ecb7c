// What Drive is sure to refuse. The host checks these before it asks a person.
const ROLE = "This account's role on the file is too low. Ask its owner.";

export const NO_SHORTCUT = {
  when: "file_id",
  expect: { "file_id.target": null },
  code: "invalid_parameters",
  message: '"file_id" is a shortcut. To act on its target, give the id that get_file shows.',
};

export const SAME_VERSION = {
  when: "expected_version",
  expect: { "file_id.version": "{expected_version}" },
  code: "version_conflict",
  message: "The file has changed since that version. Read it again, and redo your change.",
};

export const CAN_EDIT = {
  when: "file_id",
  expect: { "file_id.capabilities[canEdit=false]": null },
  code: "api_status_403",
  message: ROLE,
};
export const CAN_RENAME = {
  when: "name",
  expect: { "file_id.capabilities[canEdit=false]": null },
  code: "api_status_403",
  message: ROLE,
};
export const CAN_COMMENT = {
  expect: { "file_id.capabilities[canComment=false]": null },
  code: "api_status_403",
  message: ROLE,
};
export const CAN_SHARE = {
  expect: { "file_id.capabilities[canShare=false]": null },
  code: "api_status_403",
  message: ROLE,
};
export const CAN_TRASH = {
  when: "!file_id.trashed",
  expect: { "file_id.capabilities[canTrash=false]": null },
  code: "api_status_403",
  message: ROLE,
};
export const CAN_DELETE = {
  expect: { "file_id.capabilities[canDelete=false]": null },
  code: "api_status_403",
  message: ROLE,
};
