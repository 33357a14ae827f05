import { skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import * as z from "zod";
import { client, hasStatus, isAnswerLost, SHOWS_OWN_ERROR, UserCancelled } from "../data/api.ts";
import { contentOf, forgetImages } from "../data/draft-images.ts";
import { Draft, drafts, EMPTY_DRAFT, isBlank } from "../data/drafts.ts";
import { showLatest } from "../data/navigation.ts";
import { enterNewSession } from "../data/new-session.ts";
import { newRequestId, useStartRun, useSteerRun } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";
import { storeBySession } from "../data/store-by-session.ts";
import { dismissUploadNotes } from "../files/upload-store.ts";
import { enqueue } from "./queue.tsx";

export type Delivery =
  { as: "run" } | { as: "steer" | "queued"; runId: string } | { as: "answer"; runId: string; toolCallId: string };

interface Send {
  send(delivery: Delivery): void;
  isSending: boolean;
  error: Error | null;
}

const Outgoing = z.object({ draft: Draft, requestId: z.string() });
type Outgoing = z.infer<typeof Outgoing>;

/** The message that this tab sent and the server has not yet confirmed. */
const unconfirmed = storeBySession("unconfirmed", Outgoing.nullable(), null, sessionStorage);

/** What the user added while the message was on its way. */
function restOf(now: Draft, sent: Draft): Draft {
  return {
    text: now.text.startsWith(sent.text) ? now.text.slice(sent.text.length) : now.text,
    images: now.images.filter((image) => !sent.images.some(({ id }) => id === image.id)),
  };
}

/** Takes a message out of the box, once. `target` is the session that it went to. */
function confirm(sessionId: string | undefined, { draft, requestId }: Outgoing, target: string | undefined): void {
  if (unconfirmed.get(sessionId)?.requestId !== requestId) return;
  unconfirmed.update(sessionId, () => null);
  const rest = restOf(drafts.get(sessionId), draft);
  drafts.update(sessionId, () => EMPTY_DRAFT);
  drafts.update(target, () => rest);
  dismissUploadNotes(target);
}

/** Asks whether the unconfirmed message arrived: now, after a reload, and each time the server is back. */
function useLateConfirmation(sessionId: string | undefined, isSending: boolean, onConfirmed: () => void): void {
  const outgoing = unconfirmed.use(sessionId);
  const id = isSending ? undefined : outgoing?.requestId;
  const { data: started } = useQuery({
    queryKey: ["request id", id],
    queryFn: id ? ({ signal }) => client.call("findRequest", { id, signal }) : skipToken,
    gcTime: 0,
  });
  useEffect(() => {
    if (!outgoing || !started) return;
    confirm(sessionId, outgoing, started.sessionId);
    void forgetImages(outgoing.draft.images);
    if (!sessionId) enterNewSession(started.sessionId);
    onConfirmed();
  }, [sessionId, outgoing, started, onConfirmed]);
}

/** Sends the draft, which stays in the box until the server or the queue has it. */
export function useSend(): Send {
  const { sessionId } = useSessionStore();
  const { mutateAsync: startRun } = useStartRun();
  const { mutateAsync: steerRun } = useSteerRun();

  /** Gives the session that the message went to. */
  async function deliver(delivery: Delivery, { draft: typed, requestId }: Outgoing): Promise<string | undefined> {
    let { text } = typed;
    if (delivery.as === "answer") {
      await client.call("answerQuestion", { id: delivery.runId, toolCallId: delivery.toolCallId, body: { text } });
      return sessionId;
    }
    if (text.startsWith("/")) text = await (await import("./markdown-commands.tsx")).expand(text, sessionId);
    const draft = { ...typed, text };
    if (delivery.as === "run") {
      const started = await startRun({ ...(await contentOf(draft)), requestId });
      void forgetImages(draft.images);
      return started.sessionId;
    }
    const { runId } = delivery;
    if (delivery.as === "steer") {
      try {
        return (await steerRun({ runId, text, requestId })).sessionId;
      } catch (error) {
        // Too late to steer, so the message is sent after the run instead.
        if (!hasStatus(error, 409)) throw error;
      }
    }
    enqueue(sessionId, { ...draft, requestId, afterRunId: runId });
    return sessionId;
  }

  const { mutate, isPending, error, reset } = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn(delivery: Delivery) {
      const draft = drafts.get(sessionId);
      if (isBlank(draft)) return;
      // The same message keeps its id, so the server takes it once.
      const before = unconfirmed.get(sessionId);
      const isRepeat = before && JSON.stringify(before.draft) === JSON.stringify(draft);
      const outgoing = isRepeat ? before : { draft, requestId: newRequestId() };
      unconfirmed.update(sessionId, () => outgoing);
      confirm(sessionId, outgoing, await deliver(delivery, outgoing));
      if (delivery.as !== "queued") showLatest();
    },
    onError(cause) {
      if (!isAnswerLost(cause)) unconfirmed.update(sessionId, () => null);
    },
  });
  useLateConfirmation(sessionId, isPending, reset);

  return { send: mutate, isSending: isPending, error: error instanceof UserCancelled ? null : error };
}
