import { ArrowUp, CircleStop } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from "react";
import { setDraftText, useDraftText } from "../data/drafts.ts";
import { useCancelRun } from "../data/run-actions.ts";
import { useLiveRun, useSessionStore } from "../data/session-context.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";
import styles from "./composer.module.css";
import { useSend } from "./use-send.ts";

/** Safari ends a composition before the Enter that confirms it, which then has only this key code to show for it. */
const IME_KEY_CODE = 229;

function isSendKey({ key, shiftKey, keyCode, nativeEvent }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing && keyCode !== IME_KEY_CODE;
}

export function Composer(): ReactElement {
  const { sessionId } = useSessionStore();
  const text = useDraftText(sessionId);
  const runId = useLiveRun((run) => run.runId);
  const { send, isSending, error } = useSend();
  const cancel = useCancelRun();
  const canSend = text.trim() !== "" && !isSending && !runId;

  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // On a touch screen, focus would raise the keyboard over the chat.
    if (!matchMedia("(pointer: coarse)").matches) box.current?.focus();
  }, []);

  return (
    <>
      {error && (
        <Notice tone="danger" title="Not sent.">
          {error.message}
        </Notice>
      )}
      <div className={styles.composer}>
        <textarea
          ref={box}
          aria-label="Message"
          placeholder="Message the agent"
          rows={2}
          dir="auto"
          value={text}
          onChange={(event) => setDraftText(sessionId, event.target.value)}
          onKeyDown={(event) => {
            if (!isSendKey(event)) return;
            event.preventDefault();
            if (canSend) void send();
          }}
        />
        {runId ? (
          <Button key="stop" icon={CircleStop} disabled={cancel.isPending} onClick={() => cancel.mutate(runId)}>
            Stop
          </Button>
        ) : (
          <Button key="send" variant="primary" icon={ArrowUp} disabled={!canSend} onClick={send}>
            Send
          </Button>
        )}
      </div>
    </>
  );
}
