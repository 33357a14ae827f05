import type { SessionOrRef } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";

export interface Brevity {
  session?: "none";
}

export function showSession(views: Runtime["views"], sessionId: string, { session }: Brevity): Promise<SessionOrRef> {
  return session ? views.ref(sessionId) : views.whole(sessionId);
}
