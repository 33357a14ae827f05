import type { RunContext } from "@coppice/agent";
import { type UnnumberedEvent, usageOfEvent } from "@coppice/protocol";

type Events = AsyncGenerator<UnnumberedEvent, void, undefined>;

/** Passes a sub-agent's events on, and tells its parent's run of what it asks the user and what it spends. */
export async function* forwarding(events: Events, { toolCallId: via, emit }: RunContext, ownModel: string): Events {
  const asked = new Set<string>();
  for await (const event of events) {
    const usage = usageOfEvent(event);
    if (event.type === "subagent_usage") await emit({ ...event, toolCallId: via });
    else if (usage) await emit({ type: "subagent_usage", toolCallId: via, model: ownModel, usage });
    if (event.type === "question" || event.type === "answered" || event.type === "tool_permission") {
      if (event.type !== "tool_permission" || event.action === "ask") asked.add(event.toolCallId);
      if (asked.has(event.toolCallId)) await emit({ ...event, via });
    }
    yield event;
  }
}
