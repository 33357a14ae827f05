import type { RunContext } from "@coppice/agent";
import { type EventBody, type UnnumberedEvent, usageOfEvent } from "@coppice/protocol";

type Events = AsyncGenerator<UnnumberedEvent, void, undefined>;
type Asking = Extract<UnnumberedEvent, { type: "question" | "tool_permission" }>;

/** For a call that was stopped while it waited, so that the parent's readers stop asking. */
function withdrawalOf({ toolCallId, ...asking }: Asking, via: string): EventBody {
  if (asking.type === "question") return { type: "answered", toolCallId, text: null, via };
  const reason = "The sub-agent was stopped.";
  return { type: "tool_permission", toolCallId, toolName: asking.toolName, action: "block", reason, via };
}

/** Passes a sub-agent's events on, and tells its parent's run of what it asks the user and what it spends. */
export async function* forwarding(events: Events, { toolCallId: via, emit }: RunContext, ownModel: string): Events {
  const open = new Map<string, Asking>();
  for await (const event of events) {
    const usage = usageOfEvent(event);
    if (event.type === "subagent_usage") await emit({ ...event, toolCallId: via });
    else if (usage) await emit({ type: "subagent_usage", toolCallId: via, model: ownModel, usage });
    if (event.type === "question" || (event.type === "tool_permission" && event.action === "ask")) {
      open.set(event.toolCallId, event);
      await emit({ ...event, via });
    } else if ((event.type === "answered" || event.type === "tool_permission") && open.delete(event.toolCallId)) {
      await emit({ ...event, via });
    } else if (event.type === "run_done") {
      for (const asking of open.values()) await emit(withdrawalOf(asking, via));
    }
    yield event;
  }
}
