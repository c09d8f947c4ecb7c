import { findFile } from "../access.ts";
import { DriveError, invalid, notFound } from "../errors.ts";
import { type Method, PAGING, page, RawReply, READ, type Request, readJson, WRITE } from "../method.ts";
import type { Comment, Reply, Role } from "../model.ts";
import { escapeXml } from "../render.ts";
import { displayNameOf } from "../resources.ts";
import { COMMENT, listOf, REPLY } from "../shapes.ts";

/** A reply as the API shows it. Drive never gives its author's address. */
function replyResource({ user }: Request, { author, ...reply }: Reply): object {
  return {
    kind: "drive#reply",
    ...reply,
    htmlContent: escapeXml(reply.content),
    modifiedTime: reply.createdTime,
    deleted: false,
    author: { kind: "drive#user", displayName: displayNameOf(author), me: author === user },
  };
}

function commentResource(request: Request, comment: Comment): object {
  return {
    ...replyResource(request, comment),
    kind: "drive#comment",
    modifiedTime: (comment.replies.at(-1) ?? comment).createdTime,
    replies: comment.replies.map((reply) => replyResource(request, reply)),
  };
}

function findComment(request: Request, needed: Role): Comment {
  const id = request.id("commentId");
  const comment = findFile(request, needed).comments.find((each) => each.id === id);
  if (!comment) throw notFound("Comment", id);
  return comment;
}

function list(request: Request): object {
  const [found, nextPageToken] = page(request, findFile(request).comments, 20, 100);
  const comments = found.map((comment) => commentResource(request, comment));
  return { kind: "drive#commentList", nextPageToken, comments };
}

function create(request: Request): object {
  const { store, user: author, body } = request;
  const file = findFile(request, "commenter");
  const { content, ...fields } = readJson<Comment>(body, {
    content: "string",
    anchor: "string",
    quotedFileContent: "object",
  });
  if (!content) throw new DriveError(400, "required", "The comment content is required.");
  const createdTime = store.now();
  const comment = { ...fields, id: store.newId(), author, content, createdTime, resolved: false, replies: [] };
  file.comments.push(comment);
  store.touch(file);
  return commentResource(request, comment);
}

function createReply(request: Request): object {
  const { store, user: author, body } = request;
  const comment = findComment(request, "commenter");
  const { content = "", action } = readJson<Reply>(body, { content: "string", action: "string" });
  if (action !== undefined && action !== "resolve" && action !== "reopen") throw invalid("Invalid Value: action");
  if (!content && !action) throw new DriveError(400, "required", "The reply content is required.");
  const reply = { id: store.newId(), author, content, action, createdTime: store.now() };
  comment.replies.push(reply);
  if (action) comment.resolved = action === "resolve";
  return replyResource(request, reply);
}

function requireAuthor({ user }: Request, { author }: Reply): void {
  if (author !== user) throw new DriveError(403, "insufficientFilePermissions", "Only its author can delete it.");
}

function remove(request: Request): RawReply {
  const comment = findComment(request, "commenter");
  const { comments } = findFile(request);
  requireAuthor(request, comment);
  comments.splice(comments.indexOf(comment), 1);
  return new RawReply(204);
}

function removeReply(request: Request): RawReply {
  const { replies } = findComment(request, "commenter");
  const reply = replies.find(({ id }) => id === request.id("replyId"));
  if (!reply) throw notFound("Reply", request.id("replyId"));
  requireAuthor(request, reply);
  replies.splice(replies.indexOf(reply), 1);
  return new RawReply(204);
}

/** Unlike the other methods for comments, a deletion needs no `fields`. */
const NO_BODY = { known: "id", standard: "id" };
const ALL = "files/{fileId}/comments";
const ONE = `${ALL}/{commentId}`;

export const COMMENT_METHODS: Method[] = [
  {
    name: "comments.list",
    route: `GET ${ALL}`,
    scopes: READ,
    query: [...PAGING, "includeDeleted"],
    shape: listOf("comments", COMMENT),
    handle: list,
  },
  {
    name: "comments.get",
    route: `GET ${ONE}`,
    scopes: READ,
    shape: COMMENT,
    handle: (request) => commentResource(request, findComment(request, "reader")),
  },
  { name: "comments.create", route: `POST ${ALL}`, scopes: WRITE, shape: COMMENT, handle: create },
  { name: "comments.delete", route: `DELETE ${ONE}`, scopes: WRITE, shape: NO_BODY, handle: remove },
  {
    name: "replies.delete",
    route: `DELETE ${ONE}/replies/{replyId}`,
    scopes: WRITE,
    shape: NO_BODY,
    handle: removeReply,
  },
  { name: "replies.create", route: `POST ${ONE}/replies`, scopes: WRITE, shape: REPLY, handle: createReply },
];
