import type { SessionViews } from "@coppice/features";
import type { SessionOrRef, sessionRoutes } from "@coppice/protocol";
import type { Parts } from "../parts.ts";
import type { HandlersOf } from "../router.ts";

export interface Brevity {
  session?: "none";
}

export function showSession(
  views: Pick<SessionViews, "ref" | "whole">,
  sessionId: string,
  { session }: Brevity,
): Promise<SessionOrRef> {
  return session ? views.ref(sessionId) : views.whole(sessionId);
}

export function sessionHandlers({
  sessions,
  changes,
  views,
  reports,
}: Pick<Parts, "sessions" | "changes" | "views" | "reports">): HandlersOf<typeof sessionRoutes> {
  return {
    branch: async ({ body, query, caller }) => showSession(views, await changes.branch(body, caller.owner), query),
    currentSession: async ({ query, caller }) =>
      showSession(views, await sessions.resolve(caller.owner, query.sessionId), query),
    listSessions: ({ query, caller: { owner } }) =>
      views.list({ ...query, owner }, query.finding && reports.having(query.finding)),
    createSession: async ({ body, query, caller }) =>
      showSession(views, await sessions.create(body, caller.owner), query),
    getSession: ({ id, query }) => showSession(views, id, query),
    async changeSession({ id, body }) {
      await changes.change(id, body);
      return views.overview(id);
    },
    async deleteSession({ id }) {
      await changes.delete(id);
      return { ok: true };
    },
    async editEntry({ id, entryId, body }) {
      await changes.edit(id, entryId, body);
      return views.ref(id);
    },
    async labelEntry({ id, entryId, body }) {
      await changes.label(id, entryId, body.label);
      return { ok: true };
    },
    sessionOverview: ({ id }) => views.overview(id),
    sessionPath: ({ id, query }) => views.path(id, query),
    searchSession: async ({ id, query }) => ({ matches: await views.search(id, query.q, query.only === "best") }),
    sessionTree: ({ id, query }) => views.tree(id, query),
  };
}
