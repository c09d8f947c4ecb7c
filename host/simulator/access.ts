// Who may see and do what.
import { DriveError, notFound } from "./errors.ts";
import type { Request } from "./method.ts";
import { atLeast, type Permission, type Role, type StoredFile } from "./model.ts";
import type { Store } from "./store.ts";

export const RESOURCE_KEYS = "x-goog-drive-resource-keys";

/** A permission that applies to a file, and the file or folder that it was given on. */
export interface Grant {
  readonly permission: Permission;
  readonly source: StoredFile;
}

export function grantsOn(store: Store, file: StoredFile): Grant[] {
  const now = new Date().toISOString();
  return store.lineage(file).flatMap((source) =>
    source.permissions
      .filter(({ expirationTime }) => expirationTime === undefined || expirationTime > now)
      .map((permission) => {
        // Owning a folder does not make someone the owner of what others put in it.
        const demoted = source !== file && permission.role === "owner";
        return { source, permission: demoted ? { ...permission, role: "writer" as const } : permission };
      }),
  );
}

/** The grants that apply to the caller. Access by link needs the resource key of the file, or else of a folder above. */
export function grantsFor({ store, user, headers }: Request, file: StoredFile): Grant[] {
  const keys = String(headers[RESOURCE_KEYS]).split(",");
  const keyed = store.lineage(file).find(({ resourceKey }) => resourceKey !== undefined);
  return grantsOn(store, file).filter(({ permission }) => {
    if (permission.emailAddress !== undefined) return permission.emailAddress === user;
    if (permission.domain !== undefined && !user.endsWith(`@${permission.domain}`)) return false;
    return keyed === undefined || keys.includes(`${keyed.id}/${keyed.resourceKey}`);
  });
}

export function strongest(grants: Grant[]): Permission | undefined {
  return grants.reduce<Permission | undefined>(
    (best, { permission }) => (atLeast(best?.role, permission.role) ? best : permission),
    undefined,
  );
}

export function roleOn(request: Request, file: StoredFile): Role | undefined {
  const hidden = request.appFilesOnly && !file.appCreated && file !== request.store.root(request.user);
  return hidden ? undefined : strongest(grantsFor(request, file))?.role;
}

/** The role needed to trash a file, or to delete it for good. */
export function removerRole(store: Store, file: StoredFile, permanently: boolean): Role {
  if (!store.driveIdOf(file)) return "owner";
  return permanently ? "organizer" : "fileOrganizer";
}

export function requireRole(request: Request, file: StoredFile, needed: Role): void {
  if (atLeast(roleOn(request, file), needed)) return;
  const message = "The user does not have sufficient permissions for this file.";
  throw new DriveError(403, "insufficientFilePermissions", message);
}

/** The file that a request names. It is a 404 if missing, forbidden, or in a shared drive without `supportsAllDrives`. */
export function findFile(request: Request, needed: Role = "reader", id: string = request.id("fileId")): StoredFile {
  const { store, user } = request;
  const file = id === "root" ? store.root(user) : store.files.get(id);
  if (!file || !roleOn(request, file) || (store.driveIdOf(file) && !request.seesSharedDrives)) {
    throw notFound("File", id);
  }
  requireRole(request, file, needed);
  return file;
}

export function findSharedDrive(request: Request, id: string): StoredFile {
  const root = request.store.files.get(id);
  if (!root?.sharedDrive || !roleOn(request, root)) throw notFound("Shared drive", id);
  return root;
}
