import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { SetupError } from "../../../core/common/failure.ts";
import type { Cipher } from "../records.ts";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** AES-256-GCM. A sealed text is the base64 of nonce, ciphertext and tag. */
export function createCipher(hexKey: string): Cipher {
  if (!/^[0-9a-f]{64}$/i.test(hexKey)) {
    throw new SetupError("TOOLCELL_SECRET_KEY must be 64 hex digits. `openssl rand -hex 32` makes such a key.");
  }
  const key = Buffer.from(hexKey, "hex");
  return {
    seal(text, label) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(Buffer.from(label));
      return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString("base64");
    },
    open(sealed, label) {
      try {
        const bytes = Buffer.from(sealed, "base64");
        const nonce = bytes.subarray(0, NONCE_BYTES);
        const decipher = createDecipheriv("aes-256-gcm", key, nonce, { authTagLength: TAG_BYTES });
        decipher.setAAD(Buffer.from(label)).setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
      } catch {
        return undefined;
      }
    },
  };
}
