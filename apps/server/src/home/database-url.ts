import { passwordsIn } from "@coppice/protocol";
import * as z from "zod";

const PROBLEM =
  "must be a URL such as postgres://user:password@host:5432/coppice, with any of / ? # % in the password written as %2F %3F %23 %25";

function isWellFormed(text: string): boolean {
  try {
    passwordsIn(text);
    // An unescaped "/" in a password would make the rest of it look like the database's name, which is shown.
    const { protocol, pathname, hash } = new URL(text);
    return /^postgres(ql)?:$/.test(protocol) && !pathname.includes("@") && !hash;
  } catch {
    return false;
  }
}

export const DatabaseUrl = z.string().refine(isWellFormed, PROBLEM);

/** The secrets to mask: the URL if it has a password, and the password both as written and as decoded. */
export function secretsOfDatabase(url: string | undefined): string[] {
  return url && passwordOfDatabase(url) ? [url, ...passwordsIn(url)] : [];
}

export function passwordOfDatabase(url: string): string | undefined {
  return passwordsIn(url).at(-1);
}
