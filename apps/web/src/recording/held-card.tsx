import {
  type AgentMessage,
  previewOf,
  type ResumeRequest,
  sessionIdOfRun,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Pause } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { CallsEditor, callsOf } from "../content/calls-editor.tsx";
import { client } from "../data/api.ts";
import { callDraftsOf } from "../data/call-drafts.ts";
import { draftTextOf } from "../data/drafts.ts";
import { showPane, viewNode } from "../data/navigation.ts";
import { usePath } from "../data/path.ts";
import { useShownLeafId } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { useCommand } from "../ui/commands.ts";
import { isComposing } from "../ui/keyboard.ts";
import styles from "./recording.module.css";

interface ReplyFormProps {
  message: AgentMessage;
  isDisabled: boolean;
  onSend(body: ResumeRequest): void;
  onCancel(): void;
}

function ReplyForm({ message, isDisabled, onSend, onCancel }: ReplyFormProps): ReactElement {
  const [text, setText] = useState(textOf(message));
  const [drafts, setDrafts] = useState(() => callDraftsOf(message));
  const calls = callsOf(drafts);
  const canSend = !isDisabled && calls !== undefined && (calls.length > 0 || text.trim() !== "");

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Escape") onCancel();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && canSend) onSend({ text, calls });
    else return;
    event.preventDefault();
  }

  return (
    <form className={styles.stack} onKeyDown={onKeyDown} onSubmit={(event) => event.preventDefault()}>
      <textarea
        className={styles.field}
        aria-label="Edited text"
        placeholder="No text"
        dir="auto"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <CallsEditor calls={drafts} onChange={setDrafts} />
      <div className={styles.buttons}>
        <Button variant="primary" disabled={!canSend} onClick={() => onSend({ text, calls })}>
          Send this instead
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </div>
    </form>
  );
}

/** The run whose reply the user has just asked for again. */
let askedAgain: string | undefined;

/** A reply at a breakpoint. It takes the focus only after "Regenerate", so that typing cannot answer it. */
export function HeldCard({ runId, heldId }: { runId: string; heldId: string }): ReactElement | null {
  // A replayed reply may lie on a branch that is not loaded.
  const entry = usePath(heldId).entries.at(-1);
  const isShown = useShownLeafId() === heldId;
  const card = useRef<HTMLElement>(null);
  const [isEditing, setIsEditing] = useState(false);
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: (body: ResumeRequest) => {
      askedAgain = body.again && runId;
      return client.call("resumeRun", { id: runId, body });
    },
  });
  const isDisabled = isPending || isSuccess;

  useEffect(() => {
    if (askedAgain !== runId) return;
    askedAgain = undefined;
    if (!draftTextOf(sessionIdOfRun(runId))) card.current?.focus();
  }, [runId]);

  useCommand({
    id: `held.${runId}`,
    title: "Go to the reply that is held",
    shortcut: "g w",
    run() {
      flushSync(() => showPane("chat"));
      card.current?.focus();
    },
  });

  function edit(isOn: boolean): void {
    flushSync(() => setIsEditing(isOn));
    (card.current?.querySelector("textarea") ?? card.current)?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { target, key, repeat, ctrlKey, metaKey, altKey } = event;
    if (target !== card.current || isEditing || isDisabled || repeat || ctrlKey || metaKey || altKey) return;
    if (key === "y") mutate({});
    else if (key === "e") edit(true);
    else if (key === "r") mutate({ again: true });
    else return;
    event.preventDefault();
  }

  if (entry?.type !== "message") return null;
  return (
    <section ref={card} className={styles.card} aria-label="Held reply" tabIndex={-1} onKeyDown={onKeyDown}>
      <div role="alert">
        <h2>
          <Pause /> The agent waits for this reply
        </h2>
      </div>
      {isEditing ? (
        <ReplyForm message={entry.message} isDisabled={isDisabled} onSend={mutate} onCancel={() => edit(false)} />
      ) : (
        <>
          {textOf(entry.message).trim() && <p className="truncate">{previewOf(textOf(entry.message), 200)}</p>}
          {toolCallsOf(entry.message).map(({ id, name, arguments: args, rawArguments }) => (
            <code key={id} className="truncate">
              {name} {previewOf(rawArguments ?? JSON.stringify(args), 200)}
            </code>
          ))}
          <div className={styles.buttons}>
            <Button variant="primary" disabled={isDisabled} onClick={() => mutate({})}>
              Let go <kbd aria-hidden>Y</kbd>
            </Button>
            <Button disabled={isDisabled} onClick={() => edit(true)}>
              Edit <kbd aria-hidden>E</kbd>
            </Button>
            <Button disabled={isDisabled} onClick={() => mutate({ again: true })}>
              Regenerate <kbd aria-hidden>R</kbd>
            </Button>
            {!isShown && (
              <Button variant="quiet" onClick={() => viewNode(heldId)}>
                Show in the chat
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  );
}
