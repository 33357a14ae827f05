import { MASK } from "@coppice/protocol";
import escapeRegExp from "escape-string-regexp";

/** From the address on, as the models' and the recorder's errors word it. */
const FAILURE =
  /(?<=The model server at |Coppice could not reach |nothing was sent to |from here, connect )https?:\/\/.*/g;
const ADDRESS = /https?:\/\/\S+|(?<=\bE[A-Z_]{5,} )\S*[.:]\S+|\b\d+(\.\d+){3}(:\d+)?/g;

/** The system's own words, which follow, may name the host or its IP address again. */
export function withoutModelAddress(text: string): string {
  return text.replace(FAILURE, (failure) => {
    const [, host = MASK] = /^https?:\/\/([\w.-]+)/.exec(failure) ?? [];
    return failure.replace(ADDRESS, MASK).replace(new RegExp(`(?<![\\w-])${escapeRegExp(host)}(?![\\w-])`, "g"), MASK);
  });
}
