import type { AgentRequest } from "@coppice/formats/wire";
import type { AssistantMessage, BlockDelta, EventBody, Instructions, Usage } from "@coppice/protocol";
import type { SessionState } from "@coppice/session";
import { newId } from "@coppice/session";
import { callIdClaimer, type ReplyEntry } from "../threading/steps.ts";

/** What a reply's entry keeps of its request: the parts that differ from those on its path. */
export function changedInstructions(
  { systemPrompt, tools }: AgentRequest,
  before: Instructions,
): Instructions | undefined {
  const definitions = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters,
    readOnly: false,
  }));
  const changed = {
    ...(systemPrompt !== before.systemPrompt && { systemPrompt }),
    ...(JSON.stringify(definitions) !== JSON.stringify(before.tools) && { tools: definitions }),
  };
  return Object.keys(changed).length ? changed : undefined;
}

interface ReplyContext {
  state: SessionState;
  parentId: string | null;
  instructions?: Instructions;
  priced(usage: Usage): Usage;
}

/** The events of one reply to a recorded agent's request. */
export class ReplyEvents {
  /** The reply's request is stored under the same id, which is how it is found again. */
  readonly id = newId();
  readonly #claimStreamed: (id: string | undefined) => string;
  #hasBegun = false;

  constructor(private readonly context: ReplyContext) {
    this.#claimStreamed = this.#claimer();
  }

  updates(deltas: readonly BlockDelta[]): EventBody[] {
    const updates = deltas.map(({ kind, index, delta, toolName, toolCallId }): EventBody => {
      const call = toolName === undefined ? undefined : { toolName, toolCallId: this.#claimStreamed(toolCallId) };
      return { type: "message_update", messageId: this.id, kind, index, delta, ...call };
    });
    return updates.length ? [...this.#start(), ...updates] : [];
  }

  end(given: AssistantMessage): { entry: ReplyEntry; events: EventBody[] } {
    const { id } = this;
    const { parentId, instructions, priced } = this.context;
    const claim = this.#claimer();
    const message: AssistantMessage = {
      ...given,
      content: given.content.map((block) => (block.type === "toolCall" ? { ...block, id: claim(block.id) } : block)),
      ...(given.usage && { usage: priced(given.usage) }),
      ...(instructions && { instructions }),
    };
    return {
      entry: { type: "message", id, parentId, timestamp: "", message },
      events: [...this.#start(), { type: "message_end", messageId: id, entryId: id, parentId, message }],
    };
  }

  #claimer(): (id: string | undefined) => string {
    const { state, parentId } = this.context;
    return callIdClaimer((callId) => state.hasCallOnPath(parentId, callId), this.id);
  }

  #start(): EventBody[] {
    if (this.#hasBegun) return [];
    this.#hasBegun = true;
    return [{ type: "message_start", messageId: this.id, role: "assistant" }];
  }
}
