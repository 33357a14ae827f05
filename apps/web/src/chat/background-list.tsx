import { type BackgroundState, revealHidden } from "@coppice/protocol";
import { useMutation } from "@tanstack/react-query";
import { ChevronRight, ExternalLink, Square, X } from "lucide-react";
import { type ReactElement, useLayoutEffect, useRef, useState } from "react";
import { create } from "zustand";
import { client, keys, refresh, useIsLost } from "../data/api.ts";
import { Button, IconButton } from "../ui/button.tsx";
import styles from "./background-list.module.css";
import { lastLines } from "./tool-card.tsx";

const OPEN_LINES = 500;
const ENDINGS = { timed_out: "timed out", cancelled: "stopped", lost: "ended with its sandbox" };

const useDismissed = create<string[]>(() => []);

function stateOf({ status, exitCode }: BackgroundState): { label: string; tone: "running" | "ended" | "failed" } {
  if (status === "running") return { label: status, tone: status };
  if (status === "exited") return { label: `exit ${exitCode}`, tone: exitCode ? "failed" : "ended" };
  return { label: ENDINGS[status], tone: status === "timed_out" ? "failed" : "ended" };
}

/** It follows the end, unless the reader has scrolled up. */
function Output({ text }: { text: string }): ReactElement {
  const box = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <pre
      ref={box}
      role="log"
      aria-label="Output"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by the keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {text || "No output."}
    </pre>
  );
}

function Row({ sessionId, command }: { sessionId: string; command: BackgroundState }): ReactElement {
  const { id, port, url, output, notes } = command;
  const [isOpen, setIsOpen] = useState(false);
  const isRunning = command.status === "running";
  const isUnknown = useIsLost() && isRunning;
  const { label, tone } = isUnknown ? { label: "unknown", tone: "ended" } : stateOf(command);
  const stop = useMutation({
    mutationFn: () => client.call("stopBackground", { id: sessionId, commandId: id }),
    onSettled: () => refresh(keys.background(sessionId)),
  });
  return (
    <li data-tone={tone}>
      <div className={styles.head}>
        <button type="button" className={styles.summary} aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <ChevronRight />
          <code className="truncate">{revealHidden(command.command.slice(0, 500))}</code>
          <span className={styles.state}>{label}</span>
          <span className={`${styles.latest} truncate`}>{!isOpen && lastLines(output, 1)}</span>
        </button>
        {url && (
          <a href={url} target="_blank" rel="noreferrer">
            Open port {port} <ExternalLink />
          </a>
        )}
        {isRunning ? (
          <Button
            icon={Square}
            aria-label="Stop command"
            disabled={stop.isPending || isUnknown}
            onClick={() => stop.mutate()}
          >
            Stop
          </Button>
        ) : (
          <IconButton icon={X} label="Dismiss" onClick={() => useDismissed.setState((ids) => [...ids, id], true)} />
        )}
      </div>
      {isRunning && port && !url && (
        <p>
          To open port {port} from this machine, set <code>COPPICE_PREVIEW_URL</code>, or reach Coppice at localhost
          through an SSH tunnel.
        </p>
      )}
      {notes.length > 0 && <p>{notes.join(" ")}</p>}
      {isOpen && <Output text={lastLines(output, OPEN_LINES)} />}
    </li>
  );
}

export function BackgroundList(props: { sessionId: string; commands: BackgroundState[] }): ReactElement | null {
  const dismissed = useDismissed();
  const shown = props.commands.filter(({ id }) => !dismissed.includes(id));
  if (!shown.length) return null;
  return (
    <ul className={styles.list} aria-label="Background commands">
      {shown.map((command) => (
        <Row key={command.id} sessionId={props.sessionId} command={command} />
      ))}
    </ul>
  );
}
