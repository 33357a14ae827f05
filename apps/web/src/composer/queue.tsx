import { isOver, type RunRequest } from "@coppice/protocol";
import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useEffect, useEffectEvent } from "react";
import * as z from "zod";
import { answerOrLookUp, client, hasStatus, keys } from "../data/api.ts";
import { contentOf, forgetImages } from "../data/draft-images.ts";
import { Draft } from "../data/drafts.ts";
import { settingsToSend } from "../data/settings.ts";
import { storeBySession } from "../data/store-by-session.ts";

const Queued = Draft.extend({
  /** Every tab sends the message under this id, so the server accepts it only once. */
  requestId: z.string(),
  afterRunId: z.string(),
  /** Why it is no longer sent automatically. */
  held: z.string().optional(),
});
export type Queued = z.infer<typeof Queued>;

export const ENDINGS = {
  cancelled: "The run was stopped.",
  failed: "The run failed.",
  interrupted: "The run was interrupted.",
};

/** The messages that wait for the end of a run, oldest first. */
export const queues = storeBySession<Queued[]>("queue", z.array(Queued), []);

export function enqueue(sessionId: string | undefined, message: Queued): void {
  queues.update(sessionId, (queue) => [...queue, message]);
}

export function dequeue(sessionId: string, { requestId }: Queued): void {
  queues.update(sessionId, (queue) => queue.filter((message) => message.requestId !== requestId));
}

/** Holds back every message that waits for this run. */
function hold(sessionId: string, runId: string, held: string): void {
  queues.update(sessionId, (queue) =>
    queue.map((message) => (message.afterRunId === runId ? { ...message, held } : message)),
  );
}

/** The messages queued behind it then wait for the run that it starts. `parentId` defaults to the leaf. */
export async function sendQueued(
  sessionId: string,
  message: Queued,
  { parentId, files }: Pick<RunRequest, "parentId" | "files">,
): Promise<void> {
  const { requestId, afterRunId } = message;
  const body = { ...(await settingsToSend(sessionId, parentId)), ...(await contentOf(message)) };
  // It may have been withdrawn meanwhile.
  if (!queues.get(sessionId).some((other) => other.requestId === requestId)) return;
  const { runId } = await answerOrLookUp(
    requestId,
    client.call("startRun", {
      query: { session: "none" },
      body: { ...body, sessionId, parentId, files, requestId },
    }),
  );
  queues.update(sessionId, (queue) =>
    queue
      .filter((other) => other.requestId !== requestId)
      .map((other) => (other.afterRunId === afterRunId && !other.held ? { ...other, afterRunId: runId } : other)),
  );
  await forgetImages(message.images);
}

/** The stream reports only on the open session, and not to a hidden tab. */
const POLL_MS = 2000;

/** Sends only if no restore is needed, since the user may be away and could not confirm one. */
async function sendIfFilesStayed(id: string, message: Queued, parentId: string | null | undefined): Promise<void> {
  const { standsAt } = (await client.call("sessionOverview", { id })).files;
  // Another tab may have sent it already, which also changes whose files are on disk.
  if (standsAt !== parentId && !(await client.call("findRequest", { id: message.requestId }).catch(() => undefined)))
    throw new Error("The files on disk are another node's.");
  await sendQueued(id, message, { parentId, files: "keep" });
}

function SendAfterRun({ sessionId, message }: { sessionId: string; message: Queued }): null {
  const { afterRunId } = message;
  const { data: run, error } = useQuery({
    queryKey: [...keys.session(sessionId), "awaited run", afterRunId],
    queryFn: ({ signal }) => client.call("getRun", { id: afterRunId, signal }),
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  const outcome = hasStatus(error, 404) ? "deleted" : run && isOver(run.status) ? run.status : undefined;

  const act = useEffectEvent((ending: NonNullable<typeof outcome>) => {
    if (ending === "deleted") dequeue(sessionId, message);
    else if (ending !== "completed") hold(sessionId, afterRunId, ENDINGS[ending]);
    else
      sendIfFilesStayed(sessionId, message, run?.leafId).catch((cause: Error) =>
        hold(sessionId, afterRunId, cause.message),
      );
  });
  useEffect(() => {
    if (outcome) act(outcome);
  }, [outcome]);
  return null;
}

/** Sends each session's next queued message once its run has completed, whichever session is open. */
export function QueueSender(): ReactElement[] {
  return Object.entries(queues.useAll()).flatMap(([sessionId, queue]) => {
    const next = queue.find((message) => !message.held);
    return next ? <SendAfterRun key={next.requestId + next.afterRunId} sessionId={sessionId} message={next} /> : [];
  });
}
