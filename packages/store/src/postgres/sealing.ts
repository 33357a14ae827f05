// Encrypts what holds keys, so that a dump or a backup of the database gives none away.

import { createCipheriv, createDecipheriv, randomBytes, scrypt } from "node:crypto";
import { promisify } from "node:util";

const CIPHER = "aes-256-gcm";
/** Where the salt, the nonce and the tag end. The text follows. */
const [SALT, NONCE, TAG] = [16, 28, 44];

function keyOf(phrase: string, salt: Buffer): Promise<Buffer> {
  return promisify<string, Buffer, number, Buffer>(scrypt)(phrase, salt, 32);
}

export async function seal(text: string, phrase: string): Promise<string> {
  const start = randomBytes(NONCE);
  const cipher = createCipheriv(CIPHER, await keyOf(phrase, start.subarray(0, SALT)), start.subarray(SALT));
  const sealed = Buffer.concat([cipher.update(text), cipher.final()]);
  return Buffer.concat([start, cipher.getAuthTag(), sealed]).toString("base64");
}

/** Undefined if none of the phrases sealed it. */
export async function unseal(sealed: string, phrases: readonly string[]): Promise<string | undefined> {
  const bytes = Buffer.from(sealed, "base64");
  for (const phrase of phrases) {
    try {
      const key = await keyOf(phrase, bytes.subarray(0, SALT));
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(SALT, NONCE), { authTagLength: TAG - NONCE });
      decipher.setAuthTag(bytes.subarray(NONCE, TAG));
      return Buffer.concat([decipher.update(bytes.subarray(TAG)), decipher.final()]).toString();
    } catch {
      // Sealed with another phrase, so the next one is tried.
    }
  }
  return undefined;
}
