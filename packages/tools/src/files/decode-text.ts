import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text with `\n` for its line ends. A byte-order mark wins over `encoding`, and is left out. */
export function decodeText(bytes: Uint8Array, encoding = "utf-8"): string {
  return legacyHookDecode(bytes, encoding).replace(/\r\n?/g, "\n");
}
