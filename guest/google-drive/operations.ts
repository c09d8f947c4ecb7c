// What each request of Google's APIs does to files. The host holds every package that uses a Google account to this
// list: a confined call can send nothing else. The first match counts.
const DRIVE = "https://www.googleapis.com/drive/v3";
const UPLOAD = "https://www.googleapis.com/upload/drive/v3/files";
const FILE = `${DRIVE}/files/{id}`;

export const PAGES = { next: "nextPageToken", token: "pageToken" };

const GRANTEE = {
  anyone: "body[type=anyone]",
  domains: "body[type=domain].domain",
  groups: "body[type=group].emailAddress",
  users: "body[type=user].emailAddress",
  unknown: "body[type!=anyone][type!=domain][emailAddress=]",
};

const TARGET = "body.shortcutDetails.targetId";

export const OPERATIONS = [
  { method: "GET", url: `${DRIVE}/about` },
  { method: "GET", url: `${DRIVE}/files/generateIds` },
  { method: "GET", url: `${DRIVE}/changes/startPageToken` },
  {
    method: "GET",
    url: `${DRIVE}/files`,
    lists: {
      items: "files",
      id: "id",
      parents: "parents",
      pages: PAGES,
      size: { name: "pageSize", max: 1000 },
      search: { name: "q", inFolder: "'{id}' in parents", or: " or ", and: " and " },
    },
  },
  {
    method: "GET",
    url: `${DRIVE}/changes`,
    lists: { items: "changes", id: "fileId", parents: "file.parents", pages: PAGES },
  },
  { method: "GET", url: `${DRIVE}/drives`, lists: { items: "drives", id: "id", pages: PAGES } },

  { method: "POST", url: `${DRIVE}/files`, creates: true, parents: "body.parents", refers: TARGET },
  {
    method: "POST",
    url: UPLOAD,
    query: { uploadType: "multipart" },
    creates: true,
    parents: "body.parents",
    refers: TARGET,
  },
  {
    method: "POST",
    url: UPLOAD,
    query: { uploadType: "resumable" },
    creates: true,
    parents: "body.parents",
    refers: TARGET,
  },
  { method: "POST", url: `${FILE}/copy`, creates: true, parents: "body.parents" },
  { method: "PATCH", url: FILE, parents: "query.addParents", leaves: "query.removeParents" },
  { method: "PATCH", url: `${UPLOAD}/{id}`, content: true, parents: "query.addParents", leaves: "query.removeParents" },
  { method: "GET DELETE", url: FILE },
  { method: "GET", url: `${FILE}/export` },

  { method: "POST", url: `${FILE}/permissions`, shares: GRANTEE },
  { method: "PATCH", url: `${FILE}/permissions/*`, shares: { unknown: "body" } },
  { method: "GET", url: `${FILE}/permissions` },
  { method: "GET DELETE", url: `${FILE}/permissions/*` },

  { method: "GET", url: `${FILE}/revisions` },
  { method: "PATCH", url: `${FILE}/revisions/*`, shares: { anyone: "body[published=true]" } },
  { method: "GET DELETE", url: `${FILE}/revisions/*` },
  { method: "GET POST", url: `${FILE}/comments` },
  { method: "GET PATCH DELETE", url: `${FILE}/comments/*` },
  { method: "GET POST", url: `${FILE}/comments/*/replies` },
  { method: "GET PATCH DELETE", url: `${FILE}/comments/*/replies/*` },

  { method: "GET", url: "https://docs.googleapis.com/v1/documents/{id}" },
  { method: "GET", url: "https://sheets.googleapis.com/v4/spreadsheets/{id}" },
  { method: "GET", url: "https://docs.google.com/feeds/download/documents/export/Export", id: "query.id" },
  { method: "GET", url: "https://docs.google.com/feeds/download/presentations/Export", id: "query.id" },
  { method: "GET", url: "https://docs.google.com/spreadsheets/export", id: "query.id" },
];
