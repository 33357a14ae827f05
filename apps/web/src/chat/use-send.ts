import { useRef } from "react";
import { draftTextOf, setDraftText } from "../data/drafts.ts";
import { showLatest } from "../data/navigation.ts";
import { newRequestId, useStartRun } from "../data/run-actions.ts";
import { useSessionStore } from "../data/session-context.ts";

interface Send {
  send(): Promise<void>;
  isSending: boolean;
  error: Error | null;
}

/** Sends the draft, which stays in the box until the server has it on disk. */
export function useSend(): Send {
  const { sessionId } = useSessionStore();
  const { mutateAsync: startRun, isPending, error } = useStartRun();
  const unconfirmed = useRef<{ text: string; requestId: string }>(undefined);

  async function send(): Promise<void> {
    const text = draftTextOf(sessionId);
    // The same text keeps its id, in case the request arrived and only the answer was lost.
    if (unconfirmed.current?.text !== text) unconfirmed.current = { text, requestId: newRequestId() };
    const started = await startRun(unconfirmed.current).catch(() => undefined);
    if (!started) return;
    unconfirmed.current = undefined;
    const typedSince = draftTextOf(sessionId);
    setDraftText(sessionId, "");
    setDraftText(started.sessionId, typedSince.startsWith(text) ? typedSince.slice(text.length) : typedSince);
    showLatest();
  }

  return { send, isSending: isPending, error };
}
