import { LONGEST_MEMORY } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactElement, useEffect, useRef, useState } from "react";
import { refresh, SHOWS_OWN_ERROR } from "../data/api.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./memory.module.css";

export const MEMORIES_KEY = ["memories"];

interface MemoryFormProps {
  initial?: string;
  save(text: string): Promise<unknown>;
  onClose(): void;
}

export function MemoryForm({ initial = "", save, onClose }: MemoryFormProps): ReactElement {
  const [text, setText] = useState(initial);
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => input.current?.focus(), []);
  const saving = useMutation({
    mutationFn: () => save(text),
    onSuccess: () => refresh(MEMORIES_KEY).then(onClose),
    meta: SHOWS_OWN_ERROR,
  });
  const { length } = text.trim();
  const canSave = length > 0 && length <= LONGEST_MEMORY && !saving.isPending;
  const onKeyDown = (event: KeyboardEvent): void => {
    const isEnter = event.key === "Enter" && !event.shiftKey;
    if (event.nativeEvent.isComposing || !(isEnter || event.key === "Escape")) return;
    // Escape would close the whole dialog.
    event.preventDefault();
    if (!isEnter) onClose();
    else if (canSave) saving.mutate();
  };
  return (
    <div className={styles.form}>
      <textarea
        ref={input}
        aria-label="Text of the memory"
        placeholder="One fact, such as: Deployments go to the cluster larkspur."
        rows={3}
        dir="auto"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
      />
      {saving.error && <Notice tone="danger">{saving.error.message}</Notice>}
      <div className={styles.bar}>
        <small data-too-long={length > LONGEST_MEMORY}>
          {length} of {LONGEST_MEMORY} characters
        </small>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!canSave} onClick={() => saving.mutate()}>
          Save
        </Button>
      </div>
    </div>
  );
}
