import { action, malformedReply, Request, route } from "toolcell/guest/sdk";
import { FileId } from "../file";
import { resolveFile, Shortcut, TARGET_PATH } from "../lookup";
import { PERMISSION_FIELDS, Permission } from "../permission";
import { given } from "../words";

class Output {
  /** The file that these are for. */
  file_id!: string;
  permissions!: Permission[];
  /** Whether anyone at all can open it. */
  is_public!: bool;
  /** The widest audience. @enum public_on_the_web anyone_with_link domain restricted */
  visibility!: string;
  /** Present if the id that was given is a shortcut. */
  shortcut: Shortcut | null = null;
}

class Page {
  permissions!: Permission[];
  nextPageToken: string | null = null;
}

const QUERY = {
  fields: `nextPageToken,permissions(${PERMISSION_FIELDS})`,
  includePermissionsForView: "published",
  pageSize: 100,
  pageToken: "*",
  supportsAllDrives: true,
};
const ofFile = route<Page>("GET /drive/v3/files/{file_id}/permissions", { query: QUERY });
const ofTarget = route<Page>(`GET ${TARGET_PATH}/permissions`, { query: QUERY });

action({ examples: [{ prompt: "Is the price list public?", arguments: { file_id: "1AbC" } }] });

/** List everyone with access to a file, through its folders too, and say whether it is public. */
export function run(input: FileId): Output {
  const permissions = everyPage(ofFile.request());
  if (!mayBeShortcut(permissions)) return report(input.file_id, permissions, null);
  const found = resolveFile();
  if (!found.shortcut) return report(input.file_id, permissions, null);
  return report(found.file.id, everyPage(ofTarget.with("id", found.file.id)), found.shortcut);
}

function everyPage(request: Request<Page>): Permission[] {
  const permissions: Permission[] = [];
  let token: string | null = null;
  do {
    const page: Page = request.with("pageToken", token).send();
    if (token && page.nextPageToken === token) throw malformedReply("its pages do not advance.");
    for (let index = 0; index < page.permissions.length; index++) permissions.push(page.permissions[index]);
    token = given(page.nextPageToken);
  } while (token);
  return permissions;
}

/** A shortcut has only its owner and what it inherits, and these say nothing about its target. */
function mayBeShortcut(permissions: Permission[]): bool {
  for (let index = 0; index < permissions.length; index++) {
    const each = permissions[index];
    if (!each.permissionDetails || !(each.inherited || each.role === "owner")) return false;
  }
  return permissions.length > 0;
}

function report(fileId: string, permissions: Permission[], shortcut: Shortcut | null): Output {
  const visibility = visibilityOf(permissions);
  const isPublic = visibility !== "restricted" && visibility !== "domain";
  return { file_id: fileId, permissions, is_public: isPublic, visibility, shortcut };
}

function visibilityOf(permissions: Permission[]): string {
  let widest = "restricted";
  for (let index = 0; index < permissions.length; index++) {
    const each = permissions[index];
    const discoverable = each.discoverable;
    if (each.view === "metadata") continue;
    if (each.type === "anyone" && discoverable && discoverable.value) return "public_on_the_web";
    if (each.type === "anyone") widest = "anyone_with_link";
    else if (each.type === "domain" && widest === "restricted") widest = "domain";
  }
  return widest;
}
