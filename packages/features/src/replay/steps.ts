import {
  isUnfinished,
  MEMORY_LEFT_OUT,
  type MessageEntry,
  messageIn,
  type SessionEntry,
  type ToolCall,
  type ToolFailure,
  type ToolResultMessage,
  textOf,
  toolCallsOf,
} from "@coppice/protocol";

interface CallStep {
  /** The model's message. */
  entryId: string;
  call: ToolCall;
}

/** A path as a replay walks it. `at` is the entry whose files are reached with the step. */
export type Step =
  | { kind: "pass"; at: string }
  | ({ kind: "skip"; reason: string } & CallStep)
  | ({ kind: "run"; at: string; recorded: ToolResultMessage } & CallStep);

const WHY_SKIPPED: Record<ToolFailure, string | undefined> = {
  unknown_tool: "it never ran, as there was no such tool",
  bad_arguments: "it never ran, as its arguments were refused",
  blocked: "it was blocked or denied",
  repeated: "it never ran, as it repeated an earlier call",
  cancelled: "it was stopped",
  failed: undefined,
};

function whySkipped({ editedFrom }: MessageEntry, result: ToolResultMessage): string | undefined {
  const { isError, failure } = result;
  if (textOf(result) === MEMORY_LEFT_OUT) return "its result was left out of the copy";
  if (editedFrom) return "its result was edited";
  if (failure) return WHY_SKIPPED[failure];
  // Other tools' logs do not tell a denial from a failure.
  return isError ? "its error does not say whether it was allowed to run" : undefined;
}

export function* stepsOf(path: readonly SessionEntry[]): Generator<Step> {
  let open: CallStep[] = [];
  const unanswered = (): Step[] =>
    open.map((step) => ({ kind: "skip", ...step, reason: "it has no result on this path" }));
  for (const entry of path) {
    const message = messageIn(entry);
    if (entry.type === "message" && message?.role === "toolResult") {
      const index = open.findIndex(({ call }) => call.id === message.toolCallId);
      const [step] = index < 0 ? [] : open.splice(index, 1);
      const reason = whySkipped(entry, message);
      if (step && !reason) {
        yield { kind: "run", ...step, at: entry.id, recorded: message };
        continue;
      }
      if (step && reason) yield { kind: "skip", ...step, reason };
    } else if (message) {
      yield* unanswered();
      open = isUnfinished(message) ? [] : toolCallsOf(message).map((call) => ({ entryId: entry.id, call }));
    }
    yield { kind: "pass", at: entry.id };
  }
  yield* unanswered();
}
