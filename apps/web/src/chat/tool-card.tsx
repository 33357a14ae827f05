import {
  type EventOf,
  type MessageEntry,
  mainArgumentOf,
  type OutlineEvent,
  previewOf,
  type ToolCall,
  type ToolResultMessage,
  textOf,
} from "@coppice/protocol";
import { Ban, Check, ChevronRight, EyeOff, Hand, Minus, Scissors, WifiOff, X } from "lucide-react";
import { parse } from "partial-json";
import { type ReactElement, use, useMemo } from "react";
import stripAnsi from "strip-ansi";
import * as z from "zod";
import { ChangedFiles, DiffStat } from "../changes/changed-files.tsx";
import type { LiveRun } from "../data/live-run.ts";
import { select, useNavigation } from "../data/navigation.ts";
import { useSession, useSessionStore } from "../data/session-context.ts";
import { useIsReadOnly } from "../data/session-queries.ts";
import type { SessionState } from "../data/session-store.ts";
import { useRecordingParts } from "../recording/index.ts";
import { useDisclosure } from "../ui/disclosure.ts";
import { formatDuration } from "../ui/format.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { Spinner } from "../ui/spinner.tsx";
import type { CallOutcome, Entry } from "./chat-rows.ts";
import { Delegation } from "./delegation.tsx";
import { cardKeyOf } from "./folds.ts";
import { ReadOnlyContext } from "./message-actions.ts";
import { StepNotes } from "./step-notes.tsx";
import styles from "./tool-card.module.css";

const ICONS = {
  running: Spinner,
  waiting: Hand,
  done: Check,
  failed: X,
  blocked: Ban,
  stopped: Minus,
  skipped: Minus,
  "no result": Minus,
};
const ROW_ARGUMENT_CHARACTERS = 1000;
const ROW_OUTPUT_LINES = 5;
const OPEN_ARGUMENT_CHARACTERS = 20_000;
const OPEN_OUTPUT_LINES = 16;
const MOST_OUTPUT_CHARACTERS = 8000;

const useDetails = lazyModule(() => import("./tool-details.tsx"));
const useFinder = lazyModule(() => import("@coppice/session/findings"));

const FLAGS = {
  result_cut: { icon: Scissors, text: "cut", title: "Cut: the model got only part of this result" },
  no_network: { icon: WifiOff, text: "no network", title: "It could not reach the network" },
};

/** The result of a call that was stopped is its output so far, and then a paragraph that says why it ends. */
function partsOfStopped(outcome: CallOutcome): { output: string; why: string } {
  const paragraphs = textOf(outcome).split("\n\n");
  return { output: paragraphs.slice(0, -1).join("\n\n"), why: paragraphs.at(-1) ?? "" };
}

function failureOf(outcome: CallOutcome): string {
  const exitCode = outcome.details?.exitCode;
  return exitCode
    ? `exit ${exitCode}`
    : previewOf(outcome.failure === "cancelled" ? partsOfStopped(outcome).why : textOf(outcome));
}

type CallState = "running" | "waiting" | "done" | "failed" | "blocked" | "stopped" | "skipped" | "no result";

const SAID_IN_WORDS: CallState[] = ["waiting", "skipped", "no result"];

function callStateOf({ isError, failure }: CallOutcome): CallState {
  if (!isError) return "done";
  return failure === "blocked" ? "blocked" : failure === "cancelled" ? "stopped" : "failed";
}

const Arguments = z.record(z.string(), z.unknown());

/** For display alone. Only the start is read, so a token costs the same however long the arguments have grown. */
function usePartialArguments(json: string | undefined, maxLength: number): Record<string, unknown> | undefined {
  const head = json?.slice(0, maxLength);
  return useMemo(() => {
    if (head === undefined) return undefined;
    try {
      return Arguments.parse(parse(head));
    } catch {
      return {};
    }
  }, [head]);
}

/** The last lines as a terminal would leave them: a progress bar that redraws its line shows its latest state. */
export function lastLines(output: string, count: number): string {
  const lines = stripAnsi(output.slice(-MOST_OUTPUT_CHARACTERS)).trimEnd().split("\n").slice(-count);
  return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}

function LiveOutput({ output, lines }: { output: string; lines: number }): ReactElement {
  return (
    <pre className={styles.output} role="log" aria-label="Latest output" aria-live="off">
      {lastLines(output, lines)}
    </pre>
  );
}

interface ToolCardProps {
  call: ToolCall;
  /** The arguments so far, while the model is writing them. */
  streamedJson?: string;
  result?: Entry<ToolResultMessage>;
  /** The run that made the call. */
  runId: string | undefined;
  /** Given if the reply has no button of its own to edit it. */
  reply?: MessageEntry;
  /** All calls of its reply. */
  beside?: readonly ToolCall[];
}

/** The last event of a type that a run has had for a call. */
function useCallEvent<Type extends "subagent" | "answered">(
  type: Type,
  runId: string | undefined,
  call: ToolCall,
): EventOf<Type> | undefined {
  const canHaveOne = call.name === (type === "subagent" ? "delegate" : "ask_user");
  return useSession(({ outlines }) =>
    (canHaveOne ? outlines.current.get(runId ?? "") : undefined)?.findLast(
      (event): event is OutlineEvent & EventOf<Type> =>
        event.type === type && "toolCallId" in event && event.toolCallId === call.id,
    ),
  );
}

export function ToolCard(props: ToolCardProps): ReactElement {
  const { call: given, streamedJson, result, runId, reply, beside = [given] } = props;
  const isReadOnly = useIsReadOnly();
  const canSelect = !use(ReadOnlyContext) || isReadOnly;
  const { id, name } = given;
  // A call that the user wrote belongs to no run until one makes it, and a sub-agent is retried by a later run.
  const makesIt = ({ calls, asks, forkId }: LiveRun): boolean =>
    !(runId && forkId) && beside.some(({ id }) => calls.has(id) || asks.some((ask) => ask.toolCallId === id));
  const runIn = ({ live }: SessionState): LiveRun | undefined =>
    result ? undefined : (live.find((run) => run.runId === runId) ?? live.find(makesIt));
  const liveRunId = useSession((state) => runIn(state)?.runId);
  const live = useSession((state) => runIn(state)?.calls.get(id));
  const isWaiting = useSession((state) => {
    const run = runIn(state);
    return run?.asks.some((ask) => (ask.via ?? ask.toolCallId) === id) || run?.heldId !== undefined;
  });
  const makerId = result?.runId ?? liveRunId ?? runId;
  const started = useCallEvent("subagent", makerId, given);
  const isSkipped = useCallEvent("answered", makerId, given)?.text === null;
  const [isOpen, toggle] = useDisclosure(cardKeyOf(useSessionStore().sessionId, id));
  const recording = useRecordingParts();
  const details = useDetails();
  const streamed = usePartialArguments(streamedJson, isOpen ? OPEN_ARGUMENT_CHARACTERS : ROW_ARGUMENT_CHARACTERS);
  const call = streamed ? { ...given, arguments: streamed } : given;

  const isSelected = useNavigation(
    ({ selection }) => selection?.toolCallId === id || (result !== undefined && selection?.entryId === result.id),
  );

  const outcome: CallOutcome | undefined = result?.message ?? (live?.end && { ...live.end, ...live.end.result });
  const unended = liveRunId ? (isWaiting ? "waiting" : "running") : "no result";
  const state = !outcome ? unended : isSkipped && outcome.isError ? "skipped" : callStateOf(outcome);
  const child = outcome?.details?.subagent ?? started;
  const Icon = ICONS[state];
  const output = outcome ? state === "stopped" && partsOfStopped(outcome).output : live?.output;
  const finder = useFinder(result !== undefined);
  const gist = useMemo(() => result && finder?.gistOf(result.message, given.arguments), [finder, result, given]);
  // The result needs no summary if a diff, the lines below or a failure's text already show it.
  const isSaid =
    outcome?.details?.diff ||
    child ||
    name === "ask_user" ||
    outcome?.details?.todos ||
    (outcome?.isError && !outcome.details?.exitCode);
  const preview = !isOpen && !isSaid && gist?.preview;

  return (
    <div
      className={styles.call}
      data-state={state}
      data-selected={isSelected && canSelect}
      data-quiet={name === "update_todos" && state === "done"}
    >
      <div className={styles.head}>
        <button
          type="button"
          className={styles.summary}
          aria-expanded={isOpen}
          onClick={() => {
            toggle();
            if (canSelect) select({ from: "chat", toolCallId: id, entryId: result?.id, runId });
          }}
        >
          <span className={styles.state} role="img" aria-label={state}>
            <Icon />
          </span>
          <code className={`${styles.name} truncate`}>{name}</code>
          <code className={`${styles.argument} truncate`}>{mainArgumentOf(call)}</code>
          <span className={`${styles.preview} truncate`}>{preview}</span>
          <span className={`${styles.outcome} truncate`}>
            {SAID_IN_WORDS.includes(state) ? state : outcome?.isError && !child && failureOf(outcome)}
          </span>
          {gist?.kinds.map((kind) => {
            const { icon: Flag, text, title } = FLAGS[kind];
            return (
              <span key={kind} className={styles.flag} role="img" aria-label={title} title={title}>
                <Flag />
                <span>{text}</span>
              </span>
            );
          })}
          {outcome?.details?.diff && (
            <span>
              <DiffStat diff={outcome.details.diff} />
            </span>
          )}
          {outcome?.details?.masked && (
            <span className={styles.masked} role="img" aria-label="Secrets masked" title="Secrets masked">
              <EyeOff />
              <span>masked</span>
            </span>
          )}
          {result?.editedFrom && <span className={styles.edited}>Edited by you</span>}
          {outcome?.durationMs !== undefined && (
            <span className={styles.time}>{formatDuration(outcome.durationMs)}</span>
          )}
          <ChevronRight className={styles.chevron} />
        </button>
        {result && <ChangedFiles entries={[result]} />}
      </div>
      {recording && canSelect && <recording.SubagentLink toolCallId={id} />}
      {child && makerId && (
        <Delegation
          key={child.childRunId}
          toolCallId={id}
          child={child}
          runId={makerId}
          isLive={!outcome && liveRunId !== undefined}
          outcome={outcome}
          parentId={result?.parentId}
          showsAnswer={!isOpen}
        />
      )}
      {outcome && <StepNotes call={call} outcome={outcome} />}
      {!isOpen && output && <LiveOutput output={output} lines={ROW_OUTPUT_LINES} />}
      {isOpen && details && (
        <details.ToolDetails
          call={call}
          streamedLength={streamedJson?.length}
          outcome={outcome}
          liveOutput={live?.output && <LiveOutput output={live.output} lines={OPEN_OUTPUT_LINES} />}
          result={result}
          reply={reply}
        />
      )}
    </div>
  );
}
