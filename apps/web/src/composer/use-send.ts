import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { hasStatus, SHOWS_OWN_ERROR } from "../data/api.ts";
import { type Draft, drafts, EMPTY_DRAFT } from "../data/drafts.ts";
import { showLatest } from "../data/navigation.ts";
import { newRequestId, useStartRun, useSteerRun } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";
import { dismissUploadNotes } from "../files/upload-store.ts";
import { contentOf, forgetImages } from "./images.ts";
import { enqueue } from "./queue.ts";

export type Delivery = { as: "run" } | { as: "steer" | "queued"; runId: string };

interface Send {
  send(delivery: Delivery): void;
  isSending: boolean;
  error: Error | null;
}

/** What the user added while the message was on its way. */
function restOf(now: Draft, sent: Draft): Draft {
  return {
    text: now.text.startsWith(sent.text) ? now.text.slice(sent.text.length) : now.text,
    images: now.images.filter((image) => !sent.images.some(({ id }) => id === image.id)),
  };
}

/** Sends the draft, which stays in the box until the server or the queue has it. */
export function useSend(): Send {
  const { sessionId } = useSessionStore();
  const { mutateAsync: startRun } = useStartRun();
  const { mutateAsync: steerRun } = useSteerRun();
  const unconfirmed = useRef<{ content: string; requestId: string }>(undefined);

  /** Gives the session that the message went to. */
  async function deliver(delivery: Delivery, draft: Draft, requestId: string): Promise<string | undefined> {
    if (delivery.as === "run") {
      const started = await startRun({ ...(await contentOf(draft)), requestId });
      void forgetImages(draft.images);
      return started.sessionId;
    }
    const { runId } = delivery;
    if (delivery.as === "steer") {
      try {
        return (await steerRun({ runId, text: draft.text, requestId })).sessionId;
      } catch (error) {
        // Too late to steer: it follows the run instead.
        if (!hasStatus(error, 409)) throw error;
      }
    }
    enqueue(sessionId, { ...draft, requestId, afterRunId: runId });
    return sessionId;
  }

  const { mutate, isPending, error } = useMutation({
    meta: SHOWS_OWN_ERROR,
    async mutationFn(delivery: Delivery) {
      const draft = drafts.get(sessionId);
      if (!draft.text.trim() && !draft.images.length) return;
      const content = JSON.stringify(draft);
      // The same message keeps its id, in case the request arrived and only the answer was lost.
      if (unconfirmed.current?.content !== content) unconfirmed.current = { content, requestId: newRequestId() };
      const target = await deliver(delivery, draft, unconfirmed.current.requestId);
      unconfirmed.current = undefined;
      const rest = restOf(drafts.get(sessionId), draft);
      drafts.update(sessionId, () => EMPTY_DRAFT);
      drafts.update(target, () => rest);
      dismissUploadNotes(target);
      if (delivery.as !== "queued") showLatest();
    },
  });

  return { send: mutate, isSending: isPending, error };
}
