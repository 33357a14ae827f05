// What both ends of a relay agree on.
import { createHash } from "node:crypto";

export const SECRET_HEADER = "x-coppice-secret";
/** In the sandbox's home. It has a file for each server that is connected, which is touched several times a minute. */
export const LINKS_FOLDER = ".coppice-links";

/**
 * Only the secret's hash goes on the command line, where other processes can read it. Not `crypto.hash`: the relay
 * must work on an old Node, or the user is never told that it is too old.
 */
export const hashOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");
