import { findingsOf } from "../src/findings/index.ts";
import { closingEvents } from "../src/index.ts";

const text = (words) => [{ type: "text", text: words }];

export const user = (words) => ({ role: "user", content: text(words) });
export const tool = (name, args, output, isError = false) => ({ name, args, output, isError });
export const sh = (command, output, isError = false) => tool("bash", { command }, output, isError);
export const compaction = (summary, firstKeptEntryId) => ({ type: "compaction", summary, firstKeptEntryId });

function nodesOf(step, id) {
  const reply = { role: "assistant", model: "m", usage: { input: 2000, output: 1, cost: 0.006 } };
  if (typeof step === "string") return [{ message: { ...reply, content: text(step), stopReason: "stop" } }];
  if (!step.name) return [step.role ? { message: step } : step];
  const { name, args, output, isError, details } = step;
  return [
    { message: { ...reply, content: [{ type: "toolCall", id, name, arguments: args }], stopReason: "toolUse" } },
    { message: { role: "toolResult", toolCallId: id, toolName: name, content: text(output), isError, details } },
  ];
}

/** A run of these steps, in which a string is a reply. Each of `bodies` is the request of one reply. */
export function find(steps, { prompt = "do the job", status = "completed", bodies = [], usage, ...more } = {}) {
  const timestamp = new Date(0).toISOString();
  const entries = [user(prompt), ...steps]
    .flatMap((step, at) => nodesOf(step, `c${at}`))
    .map((node, at) => ({ type: "message", id: `${at}`, parentId: at ? `${at - 1}` : null, timestamp, ...node }));
  const replies = entries.filter(({ message }) => message?.role === "assistant");
  for (const { message } of replies) Object.assign(message, usage && { usage }, { instructions: more.instructions });
  const run = { start: { id: "r", timestamp, recorded: more.recorded }, entries, end: { status, timestamp } };
  const events = closingEvents("s", run, [])
    .flatMap((event) =>
      event.type === "turn_start" && bodies.length ? [event, { type: "model_request", requestId: event.turn }] : event,
    )
    .map((event, at) => ({ ...event, seq: at + 1 }));
  const requests = bodies.map((body, at) => ({ requestId: at + 1, body }));
  return findingsOf(events, new Map(entries.map((entry) => [entry.id, entry])), { requests, ...more });
}

/** Such as `tool_failed 2`, with the entry's number. A note is in brackets. */
export function kinds(steps, options?) {
  return find(steps, options)
    .filter(({ kind }) => kind !== "no_tool_call")
    .map(({ kind, entryId, severity }) => (severity === "note" ? `(${kind} ${entryId})` : `${kind} ${entryId}`))
    .join(", ");
}
