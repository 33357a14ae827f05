import type { sessionRoutes } from "@coppice/protocol";
import type { Runtime } from "@coppice/runtime";
import type { HandlersOf } from "../router.ts";
import { showSession } from "./show-session.ts";

export function sessionHandlers({ sessions, runs, views }: Runtime): HandlersOf<typeof sessionRoutes> {
  return {
    branch: async ({ body, query }) =>
      showSession(views, await (body.summarize ? runs.branchWithSummary(body) : sessions.branch(body)), query),
    currentSession: async ({ query }) => showSession(views, await sessions.resolve(query.sessionId), query),
    listSessions: ({ query }) => views.list(query),
    createSession: async ({ body, query }) => showSession(views, await sessions.create(body), query),
    getSession: ({ id, query }) => showSession(views, id, query),
    async changeSession({ id, body }) {
      await sessions.change(id, body);
      return views.overview(id);
    },
    async deleteSession({ id }) {
      await sessions.delete(id);
      return { ok: true };
    },
    async editEntry({ id, entryId, body }) {
      await sessions.edit(id, entryId, body);
      return views.ref(id);
    },
    async labelEntry({ id, entryId, body }) {
      await sessions.label(id, entryId, body.label);
      return { ok: true };
    },
    sessionOverview: ({ id }) => views.overview(id),
    sessionPath: ({ id, query }) => views.path(id, query),
    sessionTree: ({ id, query }) => views.tree(id, query),
  };
}
