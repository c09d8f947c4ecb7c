// Every field that a mask may name, written as masks, and those that Drive sends when there is no mask.

export interface Shape {
  readonly known: string;
  /** Absent where Drive insists on `fields`. */
  readonly standard?: string;
}

const USER = "kind,displayName,emailAddress,me,permissionId,photoLink";

export const PERMISSION: Shape = {
  known: `kind,id,type,role,emailAddress,domain,displayName,photoLink,allowFileDiscovery,expirationTime,deleted,view,
    pendingOwner,inheritedPermissionsDisabled,permissionDetails(inherited,inheritedFrom,permissionType,role)`,
  standard: "kind,id,type,role,allowFileDiscovery",
};

export const FILE: Shape = {
  known: `kind,id,name,mimeType,description,parents,driveId,spaces,size,quotaBytesUsed,version,headRevisionId,
    md5Checksum,sha1Checksum,sha256Checksum,createdTime,modifiedTime,modifiedByMe,modifiedByMeTime,viewedByMe,
    viewedByMeTime,sharedWithMeTime,starred,trashed,explicitlyTrashed,trashedTime,shared,ownedByMe,isAppAuthorized,
    resourceKey,webViewLink,webContentLink,iconLink,thumbnailLink,hasThumbnail,exportLinks,fileExtension,
    fullFileExtension,originalFilename,folderColorRgb,writersCanShare,copyRequiresWriterPermission,permissionIds,
    hasAugmentedPermissions,inheritedPermissionsDisabled,properties(*),appProperties(*),capabilities(*),
    shortcutDetails(targetId,targetMimeType,targetResourceKey),permissions(${PERMISSION.known}),
    owners(${USER}),lastModifyingUser(${USER}),sharingUser(${USER}),trashingUser(${USER})`,
  standard: "kind,id,name,mimeType,resourceKey,driveId",
};

export const DRIVE: Shape = { known: "kind,id,name,createdTime,hidden,capabilities(*)", standard: "kind,id,name" };

export const REVISION: Shape = {
  known: `kind,id,mimeType,modifiedTime,keepForever,size,md5Checksum,originalFilename,exportLinks,published,
    lastModifyingUser(${USER})`,
  standard: "kind,id,mimeType,modifiedTime",
};

const POST = `kind,id,content,htmlContent,createdTime,modifiedTime,deleted,author(${USER})`;
export const REPLY: Shape = { known: `${POST},action` };
export const COMMENT: Shape = {
  known: `${POST},anchor,resolved,quotedFileContent(mimeType,value),replies(${REPLY.known})`,
};

export const CHANGE: Shape = {
  known: `kind,changeType,time,removed,fileId,driveId,file(${FILE.known}),drive(${DRIVE.known})`,
  standard: `kind,changeType,time,removed,fileId,file(${FILE.standard})`,
};

export const ABOUT: Shape = {
  known: `kind,user(${USER}),storageQuota(limit,usage,usageInDrive,usageInDriveTrash),importFormats,exportFormats,
    maxUploadSize,canCreateDrives`,
};

/** A page of `item` under `name`, beside the members named in `others`. */
export function listOf(name: string, item: Shape, others: string = "nextPageToken"): Shape {
  return {
    known: `kind,${others},${name}(${item.known})`,
    standard: item.standard && `kind,${others},${name}(${item.standard})`,
  };
}
