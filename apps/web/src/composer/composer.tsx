import { previewOf } from "@coppice/protocol";
import { ArrowUp, CircleStop, Split, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import { drafts, focusMessageBox } from "../data/drafts.ts";
import { trySeveral } from "../data/overlays.ts";
import { useIsRecordedAt, useResends } from "../data/recording.ts";
import { useCancelRun } from "../data/run-actions.ts";
import { useLiveForkId, useLiveRun, useSessionStore, useShownLeafId } from "../data/session-context.ts";
import { useUploads } from "../files/upload-store.ts";
import { useRecordingParts } from "../recording/index.ts";
import { ModelButton, RunSwitches, SettingsButton, SettingsDock } from "../settings/settings-controls.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { startCooldown, useCooldown } from "../ui/double-clicks.ts";
import { useFileDrop } from "../ui/file-input.tsx";
import { lazyModule } from "../ui/lazy-module.ts";
import { Notice } from "../ui/notice.tsx";
import { AttachButton, attachFiles, Thumbnails } from "./attachments.tsx";
import styles from "./composer.module.css";
import { MessageBox } from "./message-box.tsx";
import { type Delivery, useSend } from "./use-send.ts";
import { WaitingMessages } from "./waiting-messages.tsx";

const useUploadList = lazyModule(() => import("../files/upload-list.tsx"));

export function Composer(): ReactElement {
  const { sessionId } = useSessionStore();
  const { text, images } = drafts.use(sessionId);
  const runId = useLiveRun((run) => run.runId);
  const recording = useRecordingParts();
  const isRecorded = useIsRecordedAt(useShownLeafId());
  const resends = useResends();
  const canSteer = useLiveRun((run) => !run.recorded);
  const question = useLiveRun((run) => run.asks.find((ask) => ask.type === "question"));
  const hasForks = useLiveForkId() !== undefined;
  const { send, isSending, error } = useSend();
  const cancel = useCancelRun();
  const isCoolingDown = useCooldown();
  const [refusals, setRefusals] = useState<string[]>([]);
  const attach = (files: File[]): void => void attachFiles(sessionId, files).then(setRefusals);
  const uploadList = useUploadList(useUploads(({ uploads }) => uploads.length > 0));
  const isDropping = useFileDrop(attach);
  const hasContent = text.trim() !== "" || images.length > 0;

  const answer: Delivery | undefined = question && !images.length ? { ...question, as: "answer" } : undefined;

  function submit(delivery: Delivery): void {
    if (!hasContent || isSending || hasForks) return;
    setRefusals([]);
    send(delivery);
  }

  function choose(delivery: Delivery): void {
    submit(delivery);
    // The clicked button is about to disappear.
    focusMessageBox();
  }

  return (
    <>
      <SettingsDock />
      {sessionId && <WaitingMessages sessionId={sessionId} />}
      {uploadList && <uploadList.UploadList />}
      {error && (
        <Notice tone="danger" title="Not sent.">
          {error.message}
        </Notice>
      )}
      {refusals.length > 0 && (
        <Notice
          tone="danger"
          title="Not attached."
          action={<IconButton label="Dismiss" icon={X} onClick={() => setRefusals([])} />}
        >
          {refusals.join(" ")}
        </Notice>
      )}
      <div className={styles.composer} data-dropping={isDropping}>
        {images.length > 0 && <Thumbnails images={images} />}
        <MessageBox
          text={text}
          placeholder={
            isDropping
              ? "Drop to attach images, or upload other files"
              : question
                ? `Answer: ${previewOf(question.question, 60)}`
                : canSteer
                  ? "Steer the run, or write what comes next"
                  : resends
                    ? "Ask the model as the agent would. No tool runs"
                    : "Message the agent, @ for a file"
          }
          onFiles={attach}
          onEnter={({ ctrlKey, metaKey }) =>
            submit(
              answer ??
                (runId
                  ? { as: (ctrlKey || metaKey) && canSteer && !images.length ? "steer" : "queued", runId }
                  : { as: "run" }),
            )
          }
        />
        <div className={styles.bar}>
          <AttachButton onFiles={attach} />
          <ModelButton />
          <SettingsButton />
          {recording && isRecorded && <recording.TakeOverSwitch />}
          {!resends && <RunSwitches />}
          <div className={styles.actions}>
            {answer && hasContent && (
              <Button variant="primary" disabled={isSending} onClick={() => choose(answer)}>
                Send as the answer
              </Button>
            )}
            {runId && hasContent && !answer && (
              <>
                {canSteer && (
                  <Button
                    disabled={isSending || images.length > 0}
                    title={
                      images.length
                        ? "Only text can steer a run"
                        : "The model reads it before its next turn (Ctrl or ⌘ + Enter)"
                    }
                    onClick={() => choose({ as: "steer", runId })}
                  >
                    Steer now
                  </Button>
                )}
                <Button
                  variant="primary"
                  disabled={isSending}
                  title="Wait for the end of this run (Enter)"
                  onClick={() => choose({ as: "queued", runId })}
                >
                  Send when done
                </Button>
              </>
            )}
            {!runId && <IconButton icon={Split} label="Try several" disabled={hasForks} onClick={() => trySeveral()} />}
            {runId ? (
              <Button
                key="stop"
                icon={CircleStop}
                disabled={cancel.isPending || isCoolingDown}
                onClick={() => {
                  startCooldown();
                  cancel.mutate(runId);
                }}
              >
                Stop
              </Button>
            ) : (
              <Button
                key="send"
                variant="primary"
                icon={ArrowUp}
                disabled={!hasContent || isSending || hasForks || isCoolingDown}
                onClick={() => {
                  startCooldown();
                  submit({ as: "run" });
                }}
              >
                Send
              </Button>
            )}
          </div>
        </div>
      </div>
    </>
  );
}
