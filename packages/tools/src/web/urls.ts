import { isPrivateHost } from "@coppice/machine";
import { parseHost, portOf } from "@coppice/protocol";

const LONGEST_URL = 8000;

/** Why a text cannot be fetched. Undefined if it can. */
export function problemWith(text: string): string | undefined {
  if (text.length > LONGEST_URL) return `is longer than ${LONGEST_URL} characters`;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || !parseHost(url.host) || url.host.startsWith("*"))
    return "must be a whole http:// or https:// URL";
  return url.username || url.password ? "must not hold a user name or a password" : undefined;
}

/** What the user is asked about, in its one spelling. A private host is allowed one port at a time. */
export function hostOf(url: URL): { host: string; isPrivate: boolean } {
  const name = url.hostname.replace(/\.$/, "");
  const isPrivate = isPrivateHost(name);
  const shownPort = isPrivate ? portOf(url) : url.port;
  return { host: shownPort ? `${name}:${shownPort}` : name, isPrivate };
}
