import { isOver, type SessionOrRef } from "@coppice/protocol";
import type { Config, Runtime } from "@coppice/runtime";
import type { Response } from "express";
import * as z from "zod";
import type { Login } from "./login.ts";
import { type Handlers, parseOrRefuse } from "./router.ts";
import { streamEvents } from "./sse.ts";

const ResumeHeaders = z.object({ "last-event-id": z.coerce.number().int().min(0).optional() });

interface Brevity {
  session?: "none";
}

function positionsOf(after = ""): Map<string, number> {
  return new Map([...after.matchAll(/([^,:]+):(\d+)/g)].map(([, runId = "", seq]) => [runId, Number(seq)]));
}

export function createHandlers(runtime: Runtime, config: Config, login: Login, version: string): Handlers {
  const { defaults, sessions, views, runs, inspector, streams } = runtime;
  const show = (id: string, { session }: Brevity): Promise<SessionOrRef> => (session ? views.ref(id) : views.whole(id));
  const follow = (response: Response, runId: string, after: number, { session }: Brevity): Promise<void> =>
    streamEvents(response, (sink) => streams.follow({ runId, after, withSession: !session }, sink));

  return {
    health: () => ({ ok: true, version, model: defaults.model, sandbox: false }),
    info: () => ({ ...defaults, version, home: config.home.root, needsLogin: config.token !== undefined }),
    openapi: async () => (await import("./openapi.ts")).describeApi(version),
    login({ body, request, response }) {
      login.logIn(body.token, request, response);
      return { ok: true };
    },
    logout({ response }) {
      login.logOut(response);
      return { ok: true };
    },
    listTools: () => ({ tools: views.tools }),

    startRun: ({ body }) => runs.start(body),
    async prompt({ body, query, response }) {
      const { runId, sessionId } = await runs.start(body);
      const { status, answer, error } = await runs.outcome(runId);
      if (status === "failed") response.status(error?.code === "provider_error" ? 502 : 422);
      return {
        answer,
        status: isOver(status) ? status : "interrupted",
        error,
        runId,
        ...(await show(sessionId, query)),
      };
    },
    chat: async ({ body, query, response }) => follow(response, (await runs.start(body)).runId, 0, query),
    getRun: async ({ id }) => ({ ...(await runs.get(id)), findings: await inspector.findings(id) }),
    runRequests: async ({ id, query }) => ({ requests: await inspector.requests(id, query.requestId) }),
    steerRun: ({ id, body }) => runs.steer(id, body),
    runEvents({ id, query, request, response }) {
      const after = parseOrRefuse(ResumeHeaders, request.headers)["last-event-id"] ?? query.after ?? 0;
      return follow(response, id, after, query);
    },
    runOutline: async ({ id }) => ({ events: await runs.outline(id) }),
    cancelRun: ({ id }) => runs.cancel(id),
    retryRun: ({ id, body }) => runs.retry(id, body),
    sharedStream: ({ query, response }) =>
      streamEvents(response, (sink) =>
        streams.watch({ sessionId: query.watch, after: positionsOf(query.after) }, sink),
      ),

    branch: async ({ body, query }) => show(await sessions.branch(body), query),
    currentSession: async ({ query }) => show(await sessions.resolve(query.sessionId), query),
    listSessions: ({ query }) => views.list(query),
    createSession: async ({ body, query }) => show(await sessions.create(body), query),
    getSession: ({ id, query }) => show(id, query),
    async renameSession({ id, body }) {
      await sessions.rename(id, body.title);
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
