// Writes the commands that messages offer. They say plain `toolcell`; a Node host then spells that for its machine.
import { LOCAL_USER } from "./call.ts";

/** Text that no shell, on any platform, reads as anything but one word. */
export const PLAIN_WORD: RegExp = /^[\w./][\w@.+:/=-]{0,200}$/;
/** Text that is as safe between double quotes, such as a Windows path. */
const QUOTABLE = /^[\w./][\p{L}\p{N}_ @.+:/\\-]{0,200}\w$/u;

/** A command for a person to paste. A word that a shell could misread is left for them to fill in. */
export function commandLine(words: string, options: Readonly<Record<string, string | undefined>>): string {
  const given = Object.entries(options).flatMap(([name, value]) =>
    value === undefined || (name === "user" && value === LOCAL_USER)
      ? []
      : `--${name} ${shellWord(value) ?? name.toUpperCase()}`,
  );
  return ["toolcell", words, ...given].join(" ");
}

/** Quotes text as one word. Undefined if no quoting is safe in every shell. */
export function shellWord(text: string): string | undefined {
  if (PLAIN_WORD.test(text)) return text;
  return QUOTABLE.test(text) ? `"${text}"` : undefined;
}
