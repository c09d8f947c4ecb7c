/** Lowers ASCII letters and drops underscores, for comparing names. `toLowerCase` would bring all of Unicode's tables into the component. */
export function foldCase(text: string): string {
  const codes: i32[] = [];
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code !== 0x5f) codes.push(code >= 0x41 && code <= 0x5a ? code | 0x20 : code);
  }
  return String.fromCharCodes(codes);
}

/** The trimmed text, or null if it is blank. Models often send "" for an argument that they mean to leave out. */
export function nonBlank(text: string | null): string | null {
  const trimmed = text ? text.trim() : "";
  return trimmed !== "" ? trimmed : null;
}
