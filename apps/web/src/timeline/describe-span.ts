import {
  mainArgumentOf,
  prosePreviewOf,
  type RequestPurpose,
  type ToolFailure,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";
import { formatDuration, formatUsage } from "../ui/format.ts";
import { describeEvent, type EventDescription, joinParts } from "./describe-event.ts";
import { callOf, messageAt, type RunView } from "./run-view.ts";
import { eventIn, type Item, type Span, type SpanKind, spansIn, usageIn } from "./spans.ts";

export interface Description extends EventDescription {
  label: string;
  start: number;
  /** Where waiting gave way to work: the first token, or the start of a tool. */
  busyFrom?: number;
  /** Absent while it goes on, and if it was cut short. */
  end?: number;
}

type Describe = (span: Span, view: RunView) => Omit<Description, "start">;

const PURPOSES: Record<RequestPurpose, string> = { turn: "Model", plan: "Plan", judge: "Judge", summary: "Summary" };
const ROLES = { user: "You", assistant: "Assistant", toolResult: "Result" };
const FAILURES: Record<ToolFailure, Pick<Description, "detail" | "tone">> = {
  repeated: { detail: "repeated, not run", tone: "warning" },
  unknown_tool: { detail: "unknown tool", tone: "danger" },
  bad_arguments: { detail: "bad arguments", tone: "danger" },
  blocked: { detail: "blocked", tone: "warning" },
  failed: { detail: "failed", tone: "danger" },
  cancelled: { detail: "stopped", tone: "quiet" },
};
const WAITING: Pick<Description, "detail" | "tone"> = { detail: "waiting for you", tone: "warning" };
const CALL_IN_TEXT: Pick<Description, "detail" | "tone"> = { detail: "call as text", tone: "warning" };
const BAD_STOPS: Record<string, Pick<Description, "detail" | "tone">> = {
  length: { detail: "cut off", tone: "warning" },
  error: { detail: "failed", tone: "danger" },
  aborted: { detail: "stopped", tone: "quiet" },
};

function previewIn(span: Span, { entries }: RunView): string {
  const message = messageAt(entries, eventIn(span, "message_end")?.entryId);
  if (!message) return "";
  const called = toolCallsOf(message).map(({ name }) => name);
  return prosePreviewOf(textOf(message)) || (called.length ? `calls ${called.join(", ")}` : "");
}

function figuresOf(turn: Span, model: Span): string {
  const firstToken = eventIn(model, "message_start")?.timestamp;
  const usage = usageIn(turn.items, "own");
  return joinParts(
    firstToken === undefined ? "" : `first token ${formatDuration(firstToken - model.items[0].timestamp)}`,
    usage && formatUsage(usage),
  );
}

const SPANS: Record<SpanKind, Describe> = {
  turn(span) {
    const model = spansIn(span.items, "model").at(-1);
    return {
      label: `Turn ${eventIn(span, "turn_start")?.turn}`,
      detail: model ? figuresOf(span, model) : "",
      tone: "message",
      end: eventIn(span, "turn_end")?.timestamp,
    };
  },
  model(span, view) {
    const response = eventIn(span, "model_response");
    const reply = eventIn(span, "message_end");
    const end = reply ?? response;
    const stop = reply?.callInText
      ? CALL_IN_TEXT
      : BAD_STOPS[!end && span.givenUpAt ? "error" : (reply?.stopReason ?? "")];
    return {
      label: PURPOSES[eventIn(span, "model_request")?.purpose ?? "turn"],
      detail: joinParts(stop?.detail, previewIn(span, view), response?.usage && formatUsage(response.usage)),
      tone: stop?.tone ?? "message",
      busyFrom: eventIn(span, "message_start")?.timestamp,
      end: end?.timestamp ?? span.givenUpAt,
    };
  },
  tool(span, view) {
    const [first] = span.items;
    const start = eventIn(span, "tool_execution_start");
    const end = eventIn(span, "tool_execution_end");
    const call = start ? { arguments: start.args } : callOf(span, view);
    const hasQuestion = (eventIn(span, "question")?.seq ?? 0) > (eventIn(span, "answered")?.seq ?? 0);
    const isWaiting = !end && (hasQuestion || eventIn(span, "tool_permission")?.action === "ask");
    const usage = usageIn(span.items);
    const state = end?.isError ? FAILURES[end.failure ?? "failed"] : isWaiting ? WAITING : undefined;
    return {
      label: "toolName" in first ? first.toolName : "",
      detail: joinParts(state?.detail, call && mainArgumentOf(call), usage && formatUsage(usage)),
      tone: state?.tone ?? "tool",
      busyFrom: (start ?? end)?.timestamp,
      end: end?.timestamp,
    };
  },
  message: (span, view) => ({
    label: ROLES[eventIn(span, "message_start")?.role ?? "user"],
    detail: previewIn(span, view),
    tone: "message",
    end: eventIn(span, "message_end")?.timestamp,
  }),
};

export function describe(item: Item, view: RunView): Description {
  if (item.type === "span") return { start: item.items[0].timestamp, ...SPANS[item.kind](item, view) };
  return { label: item.type, start: item.timestamp, ...describeEvent(item) };
}
