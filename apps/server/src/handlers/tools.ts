import type { toolRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function toolHandlers({ views }: Runtime): HandlersOf<typeof toolRoutes> {
  return {
    listTools: async ({ query }) => ({ tools: await views.tools(query.sessionId) }),
  };
}
