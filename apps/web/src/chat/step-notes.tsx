import { type ToolCall, textOf } from "@coppice/protocol";
import { BookOpen, CornerDownRight, Wrench } from "lucide-react";
import type { ReactElement } from "react";
import type { CallOutcome } from "./chat-rows.ts";
import styles from "./tool-card.module.css";

/** What a step brought that shapes the rest of the run: the user's answer, a folder's instructions, or more tools. */
export function StepNotes({ call, outcome }: { call: ToolCall; outcome: CallOutcome }): ReactElement {
  const { instructions, foundTools } = outcome.details ?? {};
  return (
    <>
      {call.name === "ask_user" && !outcome.isError && (
        <p className={styles.note}>
          <CornerDownRight />
          <span>
            You answered: <strong dir="auto">{textOf(outcome)}</strong>
          </span>
        </p>
      )}
      {!!instructions?.length && (
        <p className={styles.note}>
          <BookOpen />
          <span>The model also got the instructions in {instructions.map(({ path }) => path).join(", ")}.</span>
        </p>
      )}
      {!!foundTools?.length && (
        <p className={styles.note}>
          <Wrench />
          <span>Offered from here on: {foundTools.join(", ")}.</span>
        </p>
      )}
    </>
  );
}
