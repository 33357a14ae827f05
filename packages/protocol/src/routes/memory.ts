import * as z from "zod";
import { Memory, MemoryText, PastMessage } from "../memory.ts";
import { count, Ok, type Route } from "./route.ts";

const sessionId = z.string().optional().describe("Whose memory. Default: that of a new session.");
const q = z.string().max(500);

export const memoryRoutes = {
  listMemories: {
    method: "GET",
    path: "/api/memories",
    access: { session: "query" },
    summary: "The memories that a session can reach: with `q` the best first, else the newest.",
    query: z.object({ sessionId, q: q.optional(), limit: count.max(10_000).default(100) }),
    response: z.object({
      memories: z.array(Memory),
      total: z.number().describe("How many there are, whatever `q` and `limit`."),
      scope: z
        .object({ key: z.string().optional(), workspace: z.string().optional(), machine: z.string().optional() })
        .describe("Whose they are."),
    }),
  },
  searchPastSessions: {
    method: "GET",
    path: "/api/memories/sessions",
    access: { session: "query" },
    summary: "Search the sessions that share a memory, as `recall` does. Gives each one's best message, best first.",
    query: z.object({ sessionId, q }),
    response: z.object({ messages: z.array(PastMessage) }),
  },
  getMemory: { method: "GET", path: "/api/memories/:id", access: "user", summary: "One memory.", response: Memory },
  addMemory: {
    method: "POST",
    path: "/api/memories",
    access: { session: "body" },
    summary: "Remember a text, with its secrets masked. The same text twice is one memory.",
    body: z.strictObject({ text: MemoryText, sessionId }),
    response: Memory,
  },
  editMemory: {
    method: "PATCH",
    path: "/api/memories/:id",
    access: "user",
    summary: "Change a memory's text. Its secrets are masked.",
    body: z.strictObject({ text: MemoryText }),
    response: Memory,
  },
  deleteMemory: {
    method: "DELETE",
    path: "/api/memories/:id",
    access: "user",
    summary: "Forget a memory.",
    response: Ok,
  },
} as const satisfies Record<string, Route>;
