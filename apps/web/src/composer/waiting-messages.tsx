import { isOver, isUnfinished, type MessageEntry, type RunSummary, textOf } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { CirclePause, Clock, CornerDownRight } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { putInMessageBox } from "../data/drafts.ts";
import { withFilesChoice } from "../data/files-choice.ts";
import { showLatest } from "../data/navigation.ts";
import { useNodeActions } from "../data/node-actions.ts";
import { useRetryRun } from "../data/run-actions.ts";
import { useIsRunning, useLiveRun, useSession, useSessionStore } from "../data/session-context.ts";
import type { SessionState } from "../data/session-store.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { dequeue, ENDINGS, type Queued, queues, sendQueued } from "./queue.tsx";
import styles from "./waiting-messages.module.css";

/** The steering messages that the run has accepted and not yet read. */
function useUnreadSteers(): { messageId: string; text: string }[] {
  const runId = useLiveRun((run) => run.runId);
  const outlines = useSession((state) => state.outlines);
  const entries = useSession((state) => state.entries);
  return useMemo(
    () =>
      (outlines.current.get(runId ?? "") ?? [])
        .filter((event) => event.type === "steer")
        .filter(({ messageId }) => !entries.current.has(messageId)),
    [runId, outlines, entries],
  );
}

interface UnansweredSteers {
  run: RunSummary & { status: "failed" | "cancelled" | "interrupted" };
  /** Oldest first, and at least one. */
  steers: MessageEntry[];
}

/** The steering messages at the end of the path. A reply that broke off after them is no answer. */
function lastSteers(entries: SessionState["entries"]["current"], leafId: string): MessageEntry[] {
  const steers: MessageEntry[] = [];
  for (let entry = entries.get(leafId); entry?.type === "message"; entry = entries.get(entry.parentId ?? "")) {
    const { message } = entry;
    if (message.role === "user" && message.steering) steers.unshift(entry);
    else if (message.role !== "assistant" || !isUnfinished(message)) break;
  }
  return steers;
}

/** The steering messages that the leaf's run left unanswered when it ended early. */
function useUnansweredSteers(): UnansweredSteers | undefined {
  const leafId = useSession((state) => (state.live.length ? undefined : state.leafId));
  const entries = useSession((state) => state.entries);
  const run = useSession(({ entries, runs }) => runs.current.get(entries.current.get(leafId ?? "")?.runId ?? ""));
  return useMemo(() => {
    if (!leafId || run?.leafId !== leafId) return undefined;
    const { status } = run;
    const steers = lastSteers(entries.current, leafId);
    return isOver(status) && status !== "completed" && steers.length ? { run: { ...run, status }, steers } : undefined;
  }, [leafId, entries, run]);
}

function QueuedMessage({ sessionId, message }: { sessionId: string; message: Queued }): ReactElement {
  const { text, images, held } = message;
  const isRunning = useIsRunning();
  const store = useSessionStore();
  const sendNow = useMutation({
    mutationFn: () => withFilesChoice(store, (files) => sendQueued(sessionId, message, { files })),
    onSuccess: showLatest,
  });

  function withdraw(): void {
    dequeue(sessionId, message);
    putInMessageBox(sessionId, text, images);
  }

  return (
    <li data-held={Boolean(held)}>
      {held ? <CirclePause /> : <Clock />}
      <div>
        <p dir="auto">{text}</p>
        <small>
          {images.length > 0 && `${formatCount(images.length, "image")} · `}
          {held ? `Held back. ${held}` : "Will be sent when the run is done"}
        </small>
      </div>
      {held && !isRunning && (
        <Button disabled={sendNow.isPending} onClick={() => sendNow.mutate()}>
          Send now
        </Button>
      )}
      <Button variant="quiet" title="Put it back in the box" onClick={withdraw}>
        Withdraw
      </Button>
    </li>
  );
}

/** These messages are on the path already, so "Send now" retries the run. */
function Unanswered({ run, steers }: UnansweredSteers): ReactElement {
  const retry = useRetryRun();
  const { askInstead } = useNodeActions();
  return (
    <li data-held>
      <CirclePause />
      <div>
        {steers.map(({ id, message }) => (
          <p key={id} dir="auto">
            {textOf(message)}
          </p>
        ))}
        <small>Not answered. {ENDINGS[run.status]}</small>
      </div>
      <Button disabled={retry.isPending} onClick={() => retry.mutate({ runId: run.runId })}>
        Send now
      </Button>
      <Button variant="quiet" title="Put it back in the box" onClick={() => askInstead(...steers)}>
        Withdraw
      </Button>
    </li>
  );
}

export function WaitingMessages({ sessionId }: { sessionId: string }): ReactElement | null {
  const steers = useUnreadSteers();
  const queue = queues.use(sessionId);
  const unanswered = useUnansweredSteers();
  if (!steers.length && !unanswered && !queue.length) return null;
  return (
    <ul className={styles.waiting} aria-label="Waiting messages">
      {steers.map(({ messageId, text }) => (
        <li key={messageId}>
          <CornerDownRight />
          <div>
            <p dir="auto">{text}</p>
            <small>Steering: the model reads it before its next turn</small>
          </div>
        </li>
      ))}
      {unanswered && <Unanswered {...unanswered} />}
      {queue.map((message) => (
        <QueuedMessage key={message.requestId} sessionId={sessionId} message={message} />
      ))}
    </ul>
  );
}
