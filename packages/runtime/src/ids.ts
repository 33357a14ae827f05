import { randomBytes } from "node:crypto";

export function newId(): string {
  return randomBytes(6).toString("hex");
}

/** Begins with the time, so that a folder's sessions sort by age. */
export function newSessionId(): string {
  return Date.now().toString(36) + randomBytes(3).toString("hex");
}
