import type { aguiRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";
import { streamEvents } from "../sse.ts";

export function aguiHandlers({ agui }: Runtime): HandlersOf<typeof aguiRoutes> {
  return { agui: async ({ body, response }) => streamEvents(response, await agui.accept(body)) };
}
