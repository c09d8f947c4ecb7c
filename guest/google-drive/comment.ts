const POST_FIELDS = "id,content,createdTime,author(displayName,me)";
export const REPLY_FIELDS = `${POST_FIELDS},action`;
export const COMMENT_FIELDS = `${POST_FIELDS},resolved,quotedFileContent,replies(${REPLY_FIELDS})`;

const AMPERSAND: i32 = 0x26;
const LONGEST_ENTITY: i32 = 10;
const ENTITIES: StaticArray<string> = ["amp", "lt", "gt", "quot"];

/** Drive gives no address for the author of a comment. */
class Author {
  displayName: string | null = null;
  me: bool = false;
}

class Quote {
  mimeType: string | null = null;
  value: string | null = null;
}

class Post {
  /** @minLength 1 */
  id!: string;
  author: Author | null = null;
  createdTime: string | null = null;
  content: string | null = null;
}

export class Reply extends Post {
  /** resolve or reopen. @json action */
  resolution: string | null = null;
}

export class Comment extends Post {
  resolved: bool = false;
  /** Oldest first. A later one may overrule the comment. */
  replies: Reply[] | null = null;
  /** @hidden */
  quotedFileContent: Quote | null = null;

  /** The passage that it is about. */
  get quote(): string | null {
    const quote = this.quotedFileContent;
    if (!quote) return null;
    const value = quote.value;
    return value && quote.mimeType === "text/html" ? unescapeHtml(value) : value;
  }
}

function unescapeHtml(text: string): string {
  const units: i32[] = [];
  for (let index = 0; index < text.length; index++) {
    const end = text.charCodeAt(index) === AMPERSAND ? text.substring(index, index + LONGEST_ENTITY).indexOf(";") : -1;
    const code = end > 0 ? codeOf(text.substring(index + 1, index + end)) : 0;
    if (code > 0xffff) units.push(0xd7c0 + (code >> 10));
    units.push(code > 0xffff ? 0xdc00 | (code & 0x3ff) : code > 0 ? code : text.charCodeAt(index));
    if (code > 0) index += end;
  }
  return String.fromCharCodes(units);
}

/** The code point of an HTML entity such as `amp` or `#233`, or zero if it is unknown. */
function codeOf(entity: string): i32 {
  const named = ENTITIES.indexOf(entity);
  if (named >= 0) return '&<>"'.charCodeAt(named);
  if (!entity.startsWith("#")) return 0;
  let code = 0;
  for (let index = 1; index < entity.length; index++) {
    const digit = entity.charCodeAt(index) - 0x30;
    if (digit < 0 || digit > 9) return 0;
    code = code * 10 + digit;
  }
  return code <= 0x10ffff ? code : 0;
}
