import {
  type aguiRoutes,
  type forkRoutes,
  isOver,
  type replayRoutes,
  type runRoutes,
  sessionIdOfRun,
} from "@coppice/protocol";
import type { EventLine } from "@coppice/runs";
import type { Response } from "express";
import * as z from "zod";
import { canRead } from "../guard.ts";
import type { Parts } from "../parts.ts";
import { type HandlersOf, parseOrRefuse } from "../router.ts";
import { streamEvents } from "../sse.ts";
import { type Brevity, showSession } from "./sessions.ts";

const ResumeHeaders = z.object({ "last-event-id": z.coerce.number().int().min(0).optional() });

function positionsOf(after = ""): Map<string, number> {
  return new Map([...after.matchAll(/([^,:]+):(\d+)/g)].map(([, runId = "", seq]) => [runId, Number(seq)]));
}

export function runHandlers({
  sessions,
  runs,
  reports,
  streams,
  views,
  forks,
  replays,
  agui,
}: Pick<Parts, "sessions" | "runs" | "reports" | "streams" | "views" | "forks" | "replays" | "agui">): HandlersOf<
  typeof runRoutes & typeof replayRoutes & typeof forkRoutes & typeof aguiRoutes
> {
  const withSession = async (runId: string, done: EventLine): Promise<EventLine> => {
    const session = await views.whole(sessionIdOfRun(runId));
    return { ...done, json: `${done.json.slice(0, -1)},"session":${JSON.stringify(session)}}` };
  };
  const follow = (response: Response, runId: string, after: number, { session }: Brevity): Promise<void> =>
    streamEvents(response, async (sink) => {
      for await (const lines of streams.follow(runId, after, sink)) {
        const last = lines.at(-1);
        await sink.send(!session && last?.type === "run_done" ? lines.with(-1, await withSession(runId, last)) : lines);
      }
    });

  return {
    startRun: ({ body, caller: { owner } }) => runs.start(body, { owner }),
    async prompt({ body, query, response, caller: { owner } }) {
      const { runId, sessionId } = await runs.start(body, { owner, isUnattended: true });
      const { status, answer, error } = await reports.outcome(runId);
      if (status === "failed") response.status(error?.code === "provider_error" ? 502 : 422);
      return {
        answer,
        status: isOver(status) ? status : "interrupted",
        error,
        runId,
        ...(await showSession(views, sessionId, query)),
      };
    },
    chat: async ({ body, query, response, caller: { owner } }) =>
      follow(response, (await runs.start(body, { owner })).runId, 0, query),
    getRun: async ({ id }) => ({ ...(await reports.summary(id)), findings: await reports.findings(id) }),
    findRequest: ({ id, caller }) => runs.findRequest(id, caller.owner),
    runRequests: async ({ id, query }) => ({ requests: await reports.requests(id, query.requestId) }),
    steerRun: ({ id, body }) => runs.steer(id, body),
    runEvents({ id, query, request, response }) {
      const after = parseOrRefuse(ResumeHeaders, request.headers)["last-event-id"] ?? query.after ?? 0;
      return follow(response, id, after, query);
    },
    runOutline: async ({ id }) => ({ events: await reports.outline(id) }),
    async answerApproval({ id, toolCallId, body }) {
      await runs.answerApproval(id, toolCallId, body);
      return { ok: true };
    },
    async answerQuestion({ id, toolCallId, body }) {
      await runs.answerQuestion(id, toolCallId, body);
      return { ok: true };
    },
    cancelRun: ({ id }) => runs.cancel(id).then(() => reports.summary(id)),
    retryRun: ({ id, body }) => runs.retry(id, body),
    compact: ({ id, body }) => runs.compact(id, body),
    sharedStream({ query, response, caller }) {
      const sees = (sessionId: string): Promise<boolean> => canRead(caller, sessionId, sessions);
      return streamEvents(response, (sink) => streams.watch(query.watch, positionsOf(query.after), sink, sees));
    },
    replaySession: ({ id, body, response }) => streamEvents(response, (sink) => replays.stream(id, body, sink)),
    answerReplay({ id, body, caller }) {
      replays.answer(id, body, caller.owner);
      return { ok: true };
    },
    startForks: ({ body, caller }) => forks.start(body, caller.owner),
    listForks: async ({ id }) => ({ forks: await forks.list(id) }),
    agui: async ({ body, response, caller }) => streamEvents(response, await agui.accept(body, caller.owner)),
  };
}
