import type { Machine } from "@coppice/machine";
import {
  type Memory,
  type MemoryChange,
  messagesOf,
  type Recalled,
  type SessionEntry,
  textOf,
  type UserMessage,
} from "@coppice/protocol";
import type { Job, OpenSession, RunMemory, Sessions } from "@coppice/runs";
import { now, type SessionState, splitAtCompaction } from "@coppice/session";
import type { MemoryAccess, ToolCatalog } from "@coppice/tools";
import type { Memories } from "./memories.ts";
import type { MemorySet } from "./memory-set.ts";
import { type Reader, readerOf } from "./reader.ts";

const MOST_RECALLED = 10;
const LONGEST_QUERY = 500;

/** The texts of the memories that the model can still read on a path. */
function shownOn(path: readonly SessionEntry[]): Set<string> {
  const { pinned, kept } = splitAtCompaction(path);
  const shown = messagesOf([...pinned, ...kept]).flatMap((message): Recalled[] => {
    if (message.role === "user") return message.memories ?? [];
    return message.role === "toolResult" && message.details?.memory ? [message.details.memory] : [];
  });
  return new Set(shown.map(({ text }) => text));
}

/** What memory does in a session: for its prompts, for its tools, and when one of its forks is picked. */
export class SessionMemory implements RunMemory {
  constructor(
    private readonly memories: Memories,
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly tools: Pick<ToolCatalog, "policyOf">,
  ) {}

  async withRecalled(session: OpenSession, job: Job, prompt: UserMessage, path: SessionEntry[]): Promise<UserMessage> {
    const set = await this.memories.find((await this.#reader(session.state, job)).scope);
    const found = set?.bearingOn(textOf(prompt)) ?? [];
    const shown = shownOn(found.length ? path : []);
    const memories = found.filter(({ text }) => !shown.has(text));
    return memories.length ? { ...prompt, memories } : prompt;
  }

  accessFor({ state }: Pick<OpenSession, "state">, job?: Job): MemoryAccess {
    const waits = job?.kind.type === "fork" || state.header.partOf !== undefined;
    const make = async (set: MemorySet, change: MemoryChange, entryId?: string): Promise<MemoryChange> => {
      if (waits) return { ...change, waits };
      return this.#apply(set, change, job && { sessionId: state.id, entryId });
    };
    return {
      remember: async (text, entryId) => {
        const set = await this.memories.open((await this.#reader(state, job)).scope);
        const masked = (await this.memories.redactorOf(set.scope, state.id)).redact(text);
        return make(set, { action: "remember", id: set.newId(), text: masked }, entryId);
      },
      forget: async (id) => {
        const set = await this.memories.find((await this.#reader(state, job)).scope);
        const text = set?.get(id)?.text;
        if (!set || text === undefined) throw new Error("There is no memory with that id. Use recall to find it.");
        return make(set, { action: "forget", id, text });
      },
      recall: async (words, signal) => {
        const [reader, query] = [await this.#reader(state, job), words.slice(0, LONGEST_QUERY)];
        const set = await this.memories.find(reader.scope);
        const messages = await this.memories.searchPast(reader, query, signal);
        return { memories: set?.search(query, MOST_RECALLED) ?? [], messages };
      },
    };
  }

  async keepPicked(session: OpenSession, entryId: string | null): Promise<void> {
    const { state } = session;
    if (!state.waitingMemories.size || state.header.partOf !== undefined) return;
    if (this.tools.policyOf(state).mode === "read-only") return;
    const entryIds: string[] = [];
    for (const { id } of state.pathTo(entryId)) {
      const change = state.waitingMemories.get(id);
      if (!change) continue;
      const set = await this.memories.open((await this.#reader(state)).scope);
      await this.#apply(set, change, { sessionId: state.id, entryId: id });
      entryIds.push(id);
    }
    if (entryIds.length) await session.append({ type: "memories_kept", timestamp: now(), entryIds });
  }

  async #apply(set: MemorySet, change: MemoryChange, from: Memory["from"]): Promise<MemoryChange> {
    const { action, id, text } = change;
    if (action === "remember") return { ...change, id: (await set.add({ id, text, from })).id };
    await set.delete(id);
    return change;
  }

  #reader(state: SessionState, job?: Job): Promise<Reader> {
    return readerOf(this.sessions, this.machine, state, job?.kind.type === "trial" ? job.kind.trial.caseId : undefined);
  }
}
