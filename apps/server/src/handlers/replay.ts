import type { replayRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";
import { streamEvents } from "../sse.ts";

export function replayHandlers({ replays }: Runtime): HandlersOf<typeof replayRoutes> {
  return {
    replaySession: ({ id, body, response }) => streamEvents(response, (sink) => replays.stream(id, body, sink)),
    answerReplay({ id, body }) {
      replays.answer(id, body);
      return { ok: true };
    },
  };
}
