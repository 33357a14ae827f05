import type { toolRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";

export function toolHandlers({ views }: Runtime): HandlersOf<typeof toolRoutes> {
  return {
    listTools: ({ query }) => views.tools(query.sessionId),
  };
}
