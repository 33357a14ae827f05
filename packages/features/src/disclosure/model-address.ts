import { MASK } from "@coppice/protocol";
import escapeRegExp from "escape-string-regexp";

/** Matches a connection error from the address onwards, as the models and the recorder word it. */
const FAILURE =
  /(?<=The model server at |Coppice could not reach |nothing was sent to |from here, connect )https?:\/\/.*/g;
const ADDRESS = /https?:\/\/\S+|(?<=\bE[A-Z_]{5,} )\S*[.:]\S+|\b\d+(\.\d+){3}(:\d+)?/g;

/** Masks the address in a connection error, and also the host or IP address in the system's error text after it. */
export function withoutModelAddress(text: string): string {
  return text.replace(FAILURE, (failure) => {
    const [, host = MASK] = /^https?:\/\/([\w.-]+)/.exec(failure) ?? [];
    return failure.replace(ADDRESS, MASK).replace(new RegExp(`(?<![\\w-])${escapeRegExp(host)}(?![\\w-])`, "g"), MASK);
  });
}
