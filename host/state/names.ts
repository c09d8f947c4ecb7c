import { SetupError } from "../core/common/failure.ts";
import { printable } from "../core/common/text.ts";

/** The name of a user or an account, as it is stored. It is safe in a file name and in a shell command. */
export function parseName(text: string): string {
  const name = text.trim().toLowerCase();
  if (/^[a-z0-9]([a-z0-9._@+-]{0,62}[a-z0-9])?$/.test(name)) return name;
  throw new SetupError(
    `"${printable(text)}" cannot be a name. Use up to 64 letters, digits and . _ @ + -, with a letter or digit at each end.`,
  );
}
