import { type EventOf, revealHidden } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { MessageCircleQuestion } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import { client, useConnection } from "../data/api.ts";
import { focusMessageBox } from "../data/drafts.ts";
import { Button } from "../ui/button.tsx";
import { isComposing } from "../ui/keyboard.ts";
import { isTouchScreen } from "../ui/media-query.ts";
import styles from "./approval-card.module.css";

export function QuestionCard({ id, ask }: { id: string; ask: EventOf<"question"> }): ReactElement {
  const { runId, toolCallId, question, options = [] } = ask;
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const isOnline = useConnection((connection) => connection === "online");
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: (text: string | null) => client.call("answerQuestion", { id: runId, toolCallId, body: { text } }),
  });
  const isDisabled = isPending || isSuccess || !isOnline;

  function answer(given: string | null): void {
    if (isDisabled || given?.trim() === "") return;
    mutate(given);
    if (!isTouchScreen()) focusMessageBox();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
    if (event.target === field.current && event.key === "Enter") answer(text);
    if (event.target !== event.currentTarget) return;
    const option = options[Number(event.key) - 1];
    if (option) answer(option);
    else if (event.key === "a") field.current?.focus();
    else if (event.key === "s") answer(null);
    else return;
    event.preventDefault();
  }

  return (
    <section id={id} className={styles.card} aria-label="Question" tabIndex={-1} onKeyDown={onKeyDown}>
      <div className={styles.question} role="alert">
        <MessageCircleQuestion />
        <h2 dir="auto">{question}</h2>
      </div>
      {options.length > 0 && (
        <div className={styles.options}>
          {options.map((option, index) => (
            <Button key={option} disabled={isDisabled} onClick={() => answer(option)}>
              {revealHidden(option)} {index < 9 && <kbd aria-hidden>{index + 1}</kbd>}
            </Button>
          ))}
        </div>
      )}
      <div className={styles.denial}>
        <input
          ref={field}
          aria-label="Your answer"
          placeholder={options.length ? "Or in your own words" : "Your answer"}
          dir="auto"
          maxLength={20_000}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button variant="primary" disabled={isDisabled || !text.trim()} onClick={() => answer(text)}>
          Answer <kbd aria-hidden>A</kbd>
        </Button>
        <Button disabled={isDisabled} title="The model goes on with no answer" onClick={() => answer(null)}>
          Skip <kbd aria-hidden>S</kbd>
        </Button>
      </div>
    </section>
  );
}
