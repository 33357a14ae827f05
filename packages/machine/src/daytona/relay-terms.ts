// What both ends of a relay agree on.
import { hash } from "node:crypto";

export const SECRET_HEADER = "x-coppice-secret";
/** In the sandbox's home. It has a file for each server that is connected, which is touched several times a minute. */
export const LINKS_FOLDER = ".coppice-links";

/** Only the secret's hash goes on the command line, where other processes can read it. */
export const hashOf = (secret: string): string => hash("sha256", secret);
