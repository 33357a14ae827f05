import { type ApprovalRequest, describeRule, questionTextOf, revealHidden } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useRef, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { DiffView } from "../content/diff-view.tsx";
import { client, useConnection } from "../data/api.ts";
import { focusMessageBox } from "../data/drafts.ts";
import type { ApprovalAsk } from "../data/live-run.ts";
import { Button } from "../ui/button.tsx";
import { formatCount } from "../ui/format.ts";
import { isComposing } from "../ui/keyboard.ts";
import { isTouchScreen } from "../ui/media-query.ts";
import { Notice } from "../ui/notice.tsx";
import styles from "./approval-card.module.css";

const ONCE: ApprovalRequest = { decision: "allow" };
const ALWAYS: ApprovalRequest = { decision: "allow", remember: true };
const LANGUAGES = { command: "bash", url: undefined, arguments: "json" };

/** `more` questions wait behind this one. */
export function ApprovalCard({ id, ask, more }: { id: string; ask: ApprovalAsk; more: number }): ReactElement {
  const { runId, toolCallId, toolName, question } = ask;
  const reasonField = useRef<HTMLInputElement>(null);
  const [reason, setReason] = useState("");
  const isOnline = useConnection((connection) => connection === "online");
  const { mutate, isPending, isSuccess } = useMutation({
    mutationFn: (body: ApprovalRequest) => client.call("answerApproval", { id: runId, toolCallId, body }),
  });
  const isDisabled = isPending || isSuccess || !isOnline;
  const { kind, text } = questionTextOf(toolName, question);
  const isIrreversible = question.rule.irreversible;
  const lineCount = text.trimEnd().split("\n").length;
  const denial: ApprovalRequest = { decision: "deny", reason: reason.trim() || undefined };

  function answer(body: ApprovalRequest): void {
    if (isDisabled) return;
    mutate(body);
    if (!isTouchScreen()) focusMessageBox();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isComposing(event)) return;
    if (event.target === reasonField.current) {
      if (event.key === "Enter") answer(denial);
      return;
    }
    // The shortcuts work only on the card itself, since the user may be just tabbing through its buttons.
    if (event.target !== event.currentTarget) return;
    if (event.key === "y") answer(ONCE);
    else if (event.key === "a") answer(ALWAYS);
    else if (event.key === "n") reasonField.current?.focus();
    else return;
    event.preventDefault();
  }

  return (
    <section id={id} className={styles.card} aria-label="Approval" tabIndex={-1} onKeyDown={onKeyDown}>
      <div className={styles.heading} role="alert">
        <Hand />
        <h2>
          Allow <code>{toolName}</code>?
        </h2>
        {typeof question.args.path === "string" && <code>{revealHidden(question.args.path)}</code>}
        <span>
          {!isIrreversible && ask.reason} {kind === "command" && lineCount > 1 && `${formatCount(lineCount, "line")}.`}
        </span>
      </div>
      {isIrreversible && (
        <Notice tone="danger" title="No way back.">
          {revealHidden(ask.reason)}
        </Notice>
      )}
      <div className={styles.call}>
        {kind === "diff" ? <DiffView diff={text} /> : <CodeBlock code={text} language={LANGUAGES[kind]} isBare />}
      </div>
      <div className={styles.actions}>
        <Button variant="primary" disabled={isDisabled} onClick={() => answer(ONCE)}>
          {question.lasts ? "Allow" : "Allow once"} <kbd aria-hidden>Y</kbd>
        </Button>
        {!question.lasts && (
          <Button disabled={isDisabled} onClick={() => answer(ALWAYS)}>
            Allow from now on <kbd aria-hidden>A</kbd>
          </Button>
        )}
        <div className={styles.denial}>
          <input
            ref={reasonField}
            aria-label="Reason for denying"
            placeholder="Why not, or what to do instead"
            maxLength={10_000}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
          <Button disabled={isDisabled} onClick={() => answer(denial)}>
            Deny <kbd aria-hidden>N</kbd>
          </Button>
        </div>
      </div>
      <p className={styles.covers}>
        “{question.lasts ? "Allow" : "From now on"}” covers {revealHidden(describeRule(question.rule))}, in this
        session.
        {more > 0 && ` ${formatCount(more, "more question")} after this one.`}
      </p>
    </section>
  );
}
