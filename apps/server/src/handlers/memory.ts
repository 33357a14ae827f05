import type { memoryRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function memoryHandlers({ memories }: Pick<Parts, "memories">): HandlersOf<typeof memoryRoutes> {
  return {
    listMemories: ({ query: { sessionId, q = "", limit }, caller }) => memories.list(caller.owner, sessionId, q, limit),
    searchPastSessions: async ({ query: { sessionId, q }, response, caller }) => ({
      messages: await memories.searchSessions(caller.owner, sessionId, q, whenReaderLeaves(response)),
    }),
    getMemory: ({ id, caller }) => memories.get(caller.owner, id),
    addMemory: ({ body, caller }) => memories.add(caller.owner, body.sessionId, body.text),
    editMemory: ({ id, body, caller }) => memories.edit(caller.owner, id, body.text),
    async deleteMemory({ id, caller }) {
      await memories.delete(caller.owner, id);
      return { ok: true };
    },
  };
}
