import { createHash } from "node:crypto";

const MAX_NAME_LENGTH = 64;

/** A model may call a tool by any name, but a server takes back only some. */
export function portableToolName(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH).replace(/[^\w-]/g, "_") || "unnamed";
}

/** An id that another provider made, such as `functions.read:0`, in a form that Messages and Responses take. */
export function portableCallId(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : `call_${createHash("sha256").update(id).digest("hex").slice(0, 24)}`;
}
