import { type MessageEntry, textOf } from "@coppice/protocol";
import { Pencil } from "lucide-react";
import { type KeyboardEvent, type ReactElement, type RefObject, use, useEffect, useRef } from "react";
import { create } from "zustand";
import { Button, IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/is-composing.ts";
import { isAnswer } from "./chat-rows.ts";
import { type Edit, useIsBusy, useSaveEdit } from "./message-actions.ts";
import styles from "./message-editor.module.css";
import { ReadOnlyContext } from "./read-only.ts";

/** By entry id. They are kept outside the row, which is unmounted when it scrolls out of view. */
const useEdits = create<Record<string, Omit<Edit, "runsOn"> | undefined>>(() => ({}));

/** The entry whose editor has just been opened or closed. Its field or button takes the focus, once. */
let focusOwner: string | undefined;

function useHandedFocus<Target extends HTMLElement>(entryId: string): RefObject<Target | null> {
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
  return useEdits((edits) => edits[entryId] !== undefined) && !isReadOnly;
}

export function EditButton({ entry, label }: { entry: MessageEntry; label: string }): ReactElement | null {
  const isBusy = useIsBusy();
  const button = useHandedFocus<HTMLButtonElement>(entry.id);
  if (use(ReadOnlyContext)) return null;
  function open(): void {
    const { id, message } = entry;
    focusOwner = id;
    useEdits.setState({ [id]: { text: textOf(message), isError: "isError" in message ? message.isError : undefined } });
  }
  return <IconButton ref={button} icon={Pencil} label={label} disabled={isBusy} onClick={open} />;
}

export function MessageEditor({ entry }: { entry: MessageEntry }): ReactElement {
  const { id, message } = entry;
  const edit = useEdits((edits) => edits[id]) ?? { text: "" };
  const close = (): void => useEdits.setState({ [id]: undefined });
  const save = useSaveEdit(entry, close);
  const field = useHandedFocus<HTMLTextAreaElement>(id);
  const mayBeBlank = message.role === "toolResult" || message.content.some((block) => block.type === "image");
  const cannotSave = useIsBusy() || (!mayBeBlank && !edit.text.trim());
  // After an answer it is the user's turn, so by default nothing runs.
  const runsByDefault = message.role !== "assistant" || !isAnswer(message);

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
    else if (!cannotSave) save.mutate({ ...edit, runsOn: runsByDefault });
  }

  const saveButton = (label: string, runsOn: boolean): ReactElement => (
    <Button
      variant={runsOn === runsByDefault ? "primary" : "plain"}
      disabled={cannotSave}
      onClick={() => save.mutate({ ...edit, runsOn })}
    >
      {label}
    </Button>
  );

  return (
    <div className={styles.editor} data-role={message.role}>
      <textarea
        ref={field}
        aria-label="Edited text"
        dir="auto"
        value={edit.text}
        onChange={({ target }) => useEdits.setState({ [id]: { ...edit, text: target.value } })}
        onKeyDown={onKeyDown}
      />
      <div className={styles.foot}>
        <p>The original stays on its own branch.</p>
        {edit.isError !== undefined && (
          <label>
            <input
              type="checkbox"
              checked={edit.isError}
              onChange={({ target }) => useEdits.setState({ [id]: { ...edit, isError: target.checked } })}
            />
            Is an error
          </label>
        )}
        <Button variant="quiet" onClick={cancel}>
          Cancel
        </Button>
        {message.role !== "user" && saveButton("Save", false)}
        {saveButton("Save and run", true)}
      </div>
    </div>
  );
}
