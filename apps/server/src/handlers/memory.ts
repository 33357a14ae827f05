import type { memoryRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";
import { whenReaderLeaves } from "../sse.ts";

export function memoryHandlers({ memories }: Pick<Parts, "memories">): HandlersOf<typeof memoryRoutes> {
  return {
    listMemories: ({ query: { sessionId, q = "", limit } }) => memories.list(sessionId, q, limit),
    searchPastSessions: async ({ query: { sessionId, q }, response }) => ({
      messages: await memories.searchSessions(sessionId, q, whenReaderLeaves(response)),
    }),
    getMemory: ({ id }) => memories.get(id),
    addMemory: ({ body }) => memories.add(body.sessionId, body.text),
    editMemory: ({ id, body }) => memories.edit(id, body.text),
    async deleteMemory({ id }) {
      await memories.delete(id);
      return { ok: true };
    },
  };
}
