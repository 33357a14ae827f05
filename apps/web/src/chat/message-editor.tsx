import { type MessageEntry, textOf } from "@coppice/protocol";
import { Pencil } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type RefObject, use, useEffect, useRef } from "react";
import * as z from "zod";
import { CallsEditor, callsOf } from "../content/calls-editor.tsx";
import { CallDraft, callDraftsOf } from "../data/call-drafts.ts";
import { useIsRecordedAt } from "../data/recording.ts";
import { useSessionStore } from "../data/session-context.ts";
import { storeBySession } from "../data/store-by-session.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { isAnswer } from "./chat-rows.ts";
import { ReadOnlyContext, useIsBusy, useSaveEdit } from "./message-actions.ts";
import styles from "./message-editor.module.css";
import messageStyles from "./messages.module.css";

const OpenEdit = z.object({ text: z.string(), isError: z.boolean().optional(), calls: z.array(CallDraft).optional() });
type OpenEdit = z.infer<typeof OpenEdit>;

/** By entry id. Stored, so that they survive a reload and their row scrolling out of view. */
const edits = storeBySession<Record<string, OpenEdit | undefined>>("edits", z.record(z.string(), OpenEdit), {});

function useEdit(entryId: string): [OpenEdit | undefined, (edit: OpenEdit | undefined) => void] {
  const { sessionId } = useSessionStore();
  return [edits.use(sessionId)[entryId], (edit) => edits.update(sessionId, (all) => ({ ...all, [entryId]: edit }))];
}

/** The entry whose editor has just been opened or closed. Its field or button takes the focus, once. */
let focusOwner: string | undefined;

function useFocusHandoff<Target extends HTMLElement>(entryId: string): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useEffect(() => {
    if (focusOwner !== entryId) return;
    focusOwner = undefined;
    target.current?.focus();
  }, [entryId]);
  return target;
}

export function useIsEditing(entryId = ""): boolean {
  const isReadOnly = use(ReadOnlyContext);
  const [edit] = useEdit(entryId);
  return edit !== undefined && !isReadOnly;
}

export function EditButton({ entry, label }: { entry: MessageEntry; label: string }): ReactElement | null {
  const isBusy = useIsBusy();
  const button = useFocusHandoff<HTMLButtonElement>(entry.id);
  const [, setEdit] = useEdit(entry.id);
  if (use(ReadOnlyContext)) return null;
  function open(): void {
    const { id, message } = entry;
    focusOwner = id;
    setEdit({ text: textOf(message), isError: "isError" in message ? message.isError : undefined });
  }
  return <IconButton ref={button} icon={Pencil} label={label} disabled={isBusy} onClick={open} />;
}

export function MessageEditor({ entry }: { entry: MessageEntry }): ReactElement {
  const { id, message } = entry;
  const [edit = { text: "" }, setEdit] = useEdit(id);
  const close = (): void => setEdit(undefined);
  const save = useSaveEdit(entry, close);
  const field = useFocusHandoff<HTMLTextAreaElement>(id);
  const mayBeBlank = message.role === "toolResult" || message.content.some((block) => block.type === "image");
  const isRecorded = useIsRecordedAt(id) && message.role !== "user";
  const drafts = message.role === "assistant" ? (edit.calls ?? callDraftsOf(message)) : undefined;
  const calls = drafts && callsOf(drafts);
  const cannotSave = useIsBusy() || (drafts && !calls) || (!mayBeBlank && !edit.text.trim() && !calls?.length);
  // After an answer it is the user's turn, so by default nothing runs.
  const runsByDefault = !isRecorded && (message.role !== "assistant" || !isAnswer(message) || Boolean(drafts?.length));
  const submit = (runsOn: boolean, reruns = false): void => save.mutate({ ...edit, calls, runsOn, reruns });

  function cancel(): void {
    focusOwner = id;
    close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const isSaveKey = event.ctrlKey || event.metaKey || (message.role === "user" && !event.shiftKey);
    if (event.key !== "Escape" && !(event.key === "Enter" && isSaveKey)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") cancel();
    else if (!cannotSave) submit(runsByDefault, isRecorded);
  }

  const saveButton = (label: string, runsOn: boolean, reruns = false): ReactElement => (
    <Button
      variant={runsOn === runsByDefault && reruns === isRecorded ? "primary" : "plain"}
      disabled={cannotSave}
      onClick={() => submit(runsOn, reruns)}
    >
      {label}
    </Button>
  );

  return (
    <div className={styles.editor} data-role={message.role}>
      <textarea
        ref={field}
        aria-label="Edited text"
        placeholder={drafts && "No text"}
        dir="auto"
        value={edit.text}
        onChange={({ target }) => setEdit({ ...edit, text: target.value })}
        onKeyDown={onKeyDown}
      />
      {drafts && <CallsEditor calls={drafts} onKeyDown={onKeyDown} onChange={(calls) => setEdit({ ...edit, calls })} />}
      <div className={styles.foot}>
        <p>The original stays on its own branch.</p>
        {edit.isError !== undefined && (
          <label>
            <input
              type="checkbox"
              checked={edit.isError}
              onChange={({ target }) => setEdit({ ...edit, isError: target.checked })}
            />
            Is an error
          </label>
        )}
        <div className={styles.buttons}>
          <Button variant="quiet" onClick={cancel}>
            Cancel
          </Button>
          {message.role !== "user" && saveButton("Save", false)}
          {!(drafts && isRecorded) && saveButton(isRecorded ? "Save and ask the model" : "Save and run", true)}
          {isRecorded && saveButton("Save and rerun…", false, true)}
        </div>{" "}
      </div>
    </div>
  );
}

export function EditedMark({ entry }: { entry: MessageEntry }): ReactElement | null {
  if (!entry.editedFrom) return null;
  return (
    <p className={messageStyles.mark}>
      <Pencil /> Edited by you
    </p>
  );
}
