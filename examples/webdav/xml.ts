/**
 * What stands inside each element of this name, whatever its prefix. Enough for a WebDAV listing, in which no element
 * holds another of its own name.
 */
export function elements(xml: string, name: string): string[] {
  const found: string[] = [];
  for (let open = xml.indexOf("<"); open >= 0; open = xml.indexOf("<", open + 1)) {
    const close = xml.indexOf(">", open);
    if (close < 0) break;
    const tag = xml
      .substring(open + 1, close)
      .replaceAll("/", " /")
      .split(" ")[0];
    if (tag !== name && !tag.endsWith(`:${name}`)) continue;
    const end = xml.charAt(close - 1) === "/" ? close + 1 : xml.indexOf(`</${tag}>`, close);
    if (end > close) found.push(xml.substring(close + 1, end));
  }
  return found;
}

/** The text of the first such element, or "". */
export function textOf(xml: string, name: string): string {
  const all = elements(xml, name);
  if (all.length === 0) return "";
  const text = all[0].replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&quot;", '"');
  return text.replaceAll("&apos;", "'").replaceAll("&#39;", "'").replaceAll("&amp;", "&").trim();
}
