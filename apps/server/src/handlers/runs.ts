import {
  type aguiRoutes,
  type forkRoutes,
  isOver,
  type replayRoutes,
  type runRoutes,
  type SessionResponse,
  sessionIdOfRun,
} from "@coppice/protocol";
import type { Frame } from "@coppice/runs";
import type { Request, Response } from "express";
import * as z from "zod";
import { canRead } from "../guard.ts";
import type { Parts } from "../parts.ts";
import { type HandlersOf, parseOrRefuse } from "../router.ts";
import { streamEvents } from "../sse.ts";
import { type Brevity, showSession } from "./sessions.ts";

const ResumeHeaders = z.object({ "last-event-id": z.coerce.number().int().min(0).optional() });

export function resumesAfter({ headers }: Request, query: { after?: number }): number {
  return parseOrRefuse(ResumeHeaders, headers)["last-event-id"] ?? query.after ?? 0;
}

/** If the last line is a `run_done`, the session is attached to it. */
export async function withSession<Line extends Frame & { type?: string }>(
  lines: readonly Line[],
  whole: () => Promise<SessionResponse>,
): Promise<readonly Line[]> {
  const last = lines.at(-1);
  if (last?.type !== "run_done") return lines;
  return lines.with(-1, { ...last, json: `${last.json.slice(0, -1)},"session":${JSON.stringify(await whole())}}` });
}

export function positionsOf(after = ""): Map<string, number> {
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
  const follow = (response: Response, runId: string, after: number, { session }: Brevity): Promise<void> =>
    streamEvents(response, async (sink) => {
      const whole = (): Promise<SessionResponse> => views.whole(sessionIdOfRun(runId));
      for await (const lines of streams.follow(runId, after, sink))
        await sink.send(session ? lines : await withSession(lines, whole));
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
    runEvents: ({ id, query, request, response }) => follow(response, id, resumesAfter(request, query), query),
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
    async answerReplay({ id, body, caller }) {
      await replays.answer(id, body, caller.owner);
      return { ok: true };
    },
    startForks: ({ body, caller }) => forks.start(body, caller.owner),
    listForks: async ({ id }) => ({ forks: await forks.list(id) }),
    agui: async ({ body, response, caller }) => streamEvents(response, await agui.accept(body, caller.owner)),
  };
}
