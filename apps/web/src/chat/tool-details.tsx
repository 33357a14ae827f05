import { MASK, type MessageEntry, type ToolCall, type ToolResultMessage, textOf } from "@coppice/protocol";
import { ChevronRight } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode, useState } from "react";
import { CodeBlock } from "../content/code-block.tsx";
import { Images } from "../content/images.tsx";
import { useNavigation } from "../data/navigation.ts";
import { useRecordingParts } from "../recording/index.ts";
import { formatCount } from "../ui/format.ts";
import type { CallOutcome, Entry } from "./chat-rows.ts";
import { EditButton, MessageEditor, useIsEditing } from "./message-editor.tsx";
import styles from "./tool-details.module.css";
import { languageOf, ResultView } from "./tool-results.tsx";

const MAX_INLINE_CHARACTERS = 200;
const MAX_ARGUMENTS = 100;
const CHARACTERS_AROUND = 100;

interface ToolArgumentsProps {
  call: ToolCall;
  isStreaming: boolean;
}

function Value({
  name,
  value,
  call,
  isStreaming,
}: ToolArgumentsProps & { name: string; value: unknown }): ReactElement {
  const isText = typeof value === "string";
  const text = isText && value ? value : JSON.stringify(value, null, 2);
  if (isText && name === "sql") return <CodeBlock code={text} language="sql" isStreaming={isStreaming} />;
  if (text.length > MAX_INLINE_CHARACTERS || text.includes("\n")) {
    return <CodeBlock code={text} language={isText ? languageOf(call) : "json"} isStreaming={isStreaming} />;
  }
  // The colour distinguishes 3 from "3", which is often what is wrong with a call.
  return <code data-literal={text !== value}>{text}</code>;
}

function ToolArguments(props: ToolArgumentsProps): ReactElement {
  const { arguments: args, rawArguments } = props.call;
  if (rawArguments !== undefined) return <CodeBlock code={rawArguments} isBare />;
  const pairs = Object.entries(args);
  if (pairs.length > MAX_ARGUMENTS) return <CodeBlock code={JSON.stringify(args, null, 2)} language="json" isBare />;
  if (!pairs.length) return <p className={styles.empty}>None</p>;
  return (
    <dl className={styles.arguments}>
      {pairs.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            <Value name={name} value={value} {...props} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

interface ToolDetailsProps {
  call: ToolCall;
  /** How much of the arguments has come, while the model is writing them. */
  streamedLength: number | undefined;
  outcome: CallOutcome | undefined;
  liveOutput: ReactNode;
  result: Entry<ToolResultMessage> | undefined;
  reply: MessageEntry | undefined;
}

/** The inside of an open card. */
export function ToolDetails(props: ToolDetailsProps): ReactElement {
  const { call, streamedLength, outcome, liveOutput, result, reply } = props;
  const [wantsArguments, setWantsArguments] = useState<boolean>();
  // A diff makes the arguments redundant.
  const showsArguments = wantsArguments ?? !outcome?.details?.diff;
  const recording = useRecordingParts();
  const isEditing = useIsEditing(result?.id);
  return (
    <div className={styles.details}>
      <div className={styles.heading}>
        <button type="button" aria-expanded={showsArguments} onClick={() => setWantsArguments(!showsArguments)}>
          Arguments <ChevronRight />
        </button>
        {streamedLength !== undefined && formatCount(streamedLength, "character")}
        {call.rawArguments !== undefined && <strong>No JSON object, so the call did not run</strong>}
        {reply && <EditButton entry={reply} label="Edit step" />}
      </div>
      {showsArguments && (
        <div className={styles.body}>
          <ToolArguments call={call} isStreaming={streamedLength !== undefined} />
        </div>
      )}
      {(outcome || liveOutput) && (
        <div className={styles.heading}>
          {outcome ? "Result" : "Latest output"}
          {result && !isEditing && <EditButton entry={result} label="Edit result" />}
          {result && !isEditing && recording && <recording.RerunButton entryId={result.id} />}
        </div>
      )}
      {result && !isEditing && <FoundWords result={result} />}
      {result && isEditing ? (
        <div className={styles.editor}>
          <MessageEditor entry={result} />
        </div>
      ) : (
        <div className={styles.body}>
          {outcome && <Result call={call} outcome={outcome} />}
          {!outcome && liveOutput}
        </div>
      )}
      {outcome?.details?.masked && (
        <p className={styles.masked}>
          Secrets read <code>{MASK}</code>, here and for the model. Your files keep the real values.
        </p>
      )}
    </div>
  );
}

/** Shows the words that led here, which may lie far down a long result. */
function FoundWords({ result }: { result: Entry<ToolResultMessage> }): ReactElement | null {
  const words = useNavigation(({ selection }) => (selection?.entryId === result.id ? selection.words : undefined));
  const text = textOf(result.message);
  const at = words ? text.indexOf(words) : -1;
  if (!words || at < 0) return null;
  const linesBefore = text.slice(0, at).split("\n");
  const end = at + words.length;
  return (
    <p className={styles.found}>
      <span>Line {linesBefore.length.toLocaleString("en")}</span>
      <code>
        {linesBefore.at(-1)?.slice(-CHARACTERS_AROUND)}
        <mark>{words}</mark>
        {text.slice(end, end + CHARACTERS_AROUND).split("\n", 1)}
      </code>
    </p>
  );
}

function Result({ call, outcome }: { call: ToolCall; outcome: CallOutcome }): ReactElement {
  return (
    <>
      {textOf(outcome) ? <ResultView call={call} outcome={outcome} /> : <p className={styles.empty}>No text</p>}
      <div className={styles.images}>
        <Images content={outcome.content} />
      </div>
    </>
  );
}
