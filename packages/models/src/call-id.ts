import { createHash } from "node:crypto";

/** An id that another provider made, such as `functions.read:0`, in a form that Messages and Responses take. */
export function portableCallId(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : `call_${createHash("sha256").update(id).digest("hex").slice(0, 24)}`;
}
