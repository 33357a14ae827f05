import { type Finding, isUnfinished, quoted, textOf, toolCallsOf } from "@coppice/protocol";
import { hasCallInText } from "../call-in-text.ts";
import { instructionOf, type Reply, type Trace } from "./trace.ts";

const LONGEST_REPLY = 50_000;
/** An import does not say which tools were offered. */
const USUAL_TOOLS = ["bash", "shell", "exec_command", "apply_patch", "read", "read_file", "edit", "write", "grep"];

/** Coppice's own loop has marked such a reply already. An agent that offers no tools may mean its calls to be text. */
function isCallAsText(trace: Trace, reply: Reply): boolean {
  const { message } = reply;
  if (message.callInText) return true;
  if (trace.isOwn || isUnfinished(message) || toolCallsOf(message).length) return false;
  if (textOf(message).length > LONGEST_REPLY) return false;
  const names = new Set([...USUAL_TOOLS, ...trace.steps.map(({ result }) => result.toolName)]);
  const tools = trace.recorded ? instructionOf(trace, reply, "tools") : [...names].map((name) => ({ name }));
  return hasCallInText(message, tools ?? []);
}

export function callsAsText(trace: Trace): Finding[] {
  const lastCall = trace.replies.findLast(({ message }) => toolCallsOf(message).length)?.seq ?? 0;
  return trace.replies.flatMap((reply): Finding[] => {
    if (!isCallAsText(trace, reply)) return [];
    const { seq, entryId, message } = reply;
    const text = textOf(message);
    const call = text.slice(Math.max(0, text.search(/[<[{]/)));
    const isMended = lastCall > seq;
    const next = isMended
      ? "It then made a proper call."
      : "Its server may not know its template: turn on tool calls there, or choose another model.";
    const what = `The model wrote a tool call as text, so it was not run${call ? `: ${quoted(call, 100)}` : ""}.`;
    const place = { seq, entryId };
    const caught = "Coppice left a reply with a call in its text out of the conversation.";
    return [
      { kind: "call_as_text", severity: isMended ? "note" : "fault", ...place, message: `${what} ${next}` },
      ...(message.callInText ? [{ kind: "call_in_text", severity: "note", ...place, message: caught } as const] : []),
    ];
  });
}
