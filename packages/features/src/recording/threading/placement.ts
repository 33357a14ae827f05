import type { AgentRequest, ClientHints } from "@coppice/formats/wire";
import type { MessageEntry, Recorded, SessionEntry } from "@coppice/protocol";
import { isUnfinished, messageIn, textOf, toolCallsOf } from "@coppice/protocol";
import type { RunState } from "@coppice/session";
import { lastEntryIdOf } from "@coppice/session";
import { closenessOf } from "./closeness.ts";
import type { ConversationTree } from "./conversation-tree.ts";
import type { Place, Preferences } from "./search.ts";
import { Search } from "./search.ts";
import type { Step } from "./steps.ts";
import { isReply } from "./steps.ts";

export type Role = Pick<Recorded, "role" | "toolCallId">;

/** Where a request attaches to the tree, and its role in the conversation there. */
export type Placement = Place & Role;

export interface Arrival {
  request: AgentRequest;
  hints: ClientHints;
  steps: readonly Step[];
  /** The reply that the request goes on from, where it does not repeat its history. */
  base?: MessageEntry;
  /** The last entry of each of the same agent's open runs. */
  openTips: readonly string[];
}

/** A request with no tools counts as a side request for this long after the agent's own work. */
const SIDE_REQUEST_MS = 60_000;
/** A sub-agent in the background may start after its parent has gone on. */
const MOST_MESSAGES_SINCE_SPAWN = 30;

/** Decides where one request belongs. */
export class Placer {
  readonly #search: Search;
  readonly #hasHistory: boolean;

  constructor(
    private readonly tree: ConversationTree,
    private readonly arrival: Arrival,
    preferences: Preferences,
  ) {
    this.#search = new Search(tree, arrival.steps, preferences);
    this.#hasHistory = arrival.base !== undefined || arrival.steps.slice(0, -1).some(isReply);
  }

  place(): Placement {
    const { hints, steps } = this.arrival;
    const last = steps.at(-1)?.message;
    const isSideTask =
      hints.isSideTask ||
      (last?.role === "user" &&
        last.content.some((block) => block.type === "text" && hints.client.sideTask?.test(block.text)));
    const placement = this.#hasHistory ? this.#continuation() : this.#beginning(isSideTask);
    return isSideTask ? { ...placement, role: "side", toolCallId: undefined } : placement;
  }

  #continuation(): Placement {
    const { tree, arrival } = this;
    const search = this.#search;
    const exact = arrival.base
      ? search.below(arrival.base.id)
      : search.below(null, [], [...tree.subagentStarts, ...tree.childrenOf(null)]);
    if (arrival.base || search.coversHistory(exact)) return this.#withRole(exact);
    const trimmed = search.afterCompaction() ?? this.#withNewSummary(search.afterTrimming());
    return this.#withRole(trimmed ?? this.#afterNewCompaction(exact) ?? exact);
  }

  /** For a request that holds no reply. */
  #beginning(isSideTask: boolean | undefined): Placement {
    const { tree } = this;
    const search = this.#search;
    const rootsOf = (role: Role["role"]): MessageEntry[] =>
      tree.childrenOf(null).filter((root) => (tree.recordedOf(root)?.role ?? "main") === role);
    const awaited = this.#ofResultsAlone();
    if (awaited) return this.#withRole(awaited);
    const compacted = search.afterCompaction();
    if (compacted) return this.#withRole(compacted);
    const [main, side] = [search.below(null, [], rootsOf("main")), search.below(null, [], rootsOf("side"))];
    if (isSideTask) return { ...side, role: "side" };
    const isSubagent = this.arrival.hints.parentThread !== undefined;
    const spawned = isSubagent || !main.entries.length ? this.#asSubagent() : undefined;
    if (spawned && !isSubagent) return spawned;
    if (this.#isBesideTheWork()) return { ...side, role: "side" };
    const summarised = this.#afterNewCompaction(isSubagent ? { at: null, entries: [] } : main);
    if (summarised) return this.#withRole(summarised);
    return spawned ?? { ...main, role: isSubagent ? "side" : "main" };
  }

  /**
   * A request keeps the role of the conversation that it continues. A sub-agent whose start Coppice did not see
   * counts as a side request.
   */
  #withRole(place: Place): Placement {
    const recorded = this.tree.recordedOf(this.tree.state.entriesById.get(place.at ?? ""));
    if (recorded?.role === "subagent") return { ...place, role: "subagent", toolCallId: recorded.toolCallId };
    const staysAside = recorded?.role === "side" && !this.arrival.request.tools.length;
    return { ...place, role: staysAside || this.arrival.hints.parentThread ? "side" : "main" };
  }

  /** Where the provider keeps the history, a request may begin with the result of an open call. */
  #ofResultsAlone(): Place | undefined {
    const first = this.arrival.steps[0]?.message;
    const tip = this.arrival.openTips.find((id) => {
      const reply = messageIn(this.tree.state.entriesById.get(id));
      return first?.role === "toolResult" && reply && toolCallsOf(reply).some((call) => call.id === first.toolCallId);
    });
    return tip === undefined ? undefined : this.#search.below(tip);
  }

  /**
   * Whether this is a side request, such as for a title, a classification or a search, and not the agent's own work.
   */
  #isBesideTheWork(): boolean {
    const { request, hints } = this.arrival;
    const work = this.tree.latestRun(({ role, thread }) => role === "main" && thread === hints.thread);
    const { systemPrompt, tools = [] } = this.tree.instructionsAt(work ? lastEntryIdOf(work) : null);
    if (request.tools.length) {
      const isOfSameAgent = request.tools.some(({ name }) => tools.some((tool) => tool.name === name));
      return hints.client.name !== undefined && !hints.parentThread && tools.length > 0 && !isOfSameAgent;
    }
    // A known client may ask for a title before it sends any other request.
    if (hints.client.name !== undefined && (request.hasSchema || tools.length)) return true;
    if (!work || !tools.length || request.systemPrompt === systemPrompt) return false;
    return hints.thread !== undefined || !work.end || Date.now() - Date.parse(work.end.timestamp) < SIDE_REQUEST_MS;
  }

  #asSubagent(): Placement | undefined {
    const { tree, arrival } = this;
    const { parentThread } = arrival.hints;
    const prompt = textOf(arrival.steps.find(({ message }) => message.role === "user")?.message ?? { content: [] });
    const parent = parentThread === undefined ? undefined : this.#tipOf(this.#latestOf(parentThread));
    const tips = [...(parent ? [parent.id] : []), ...arrival.openTips];
    const calls = tips.flatMap((tip) =>
      tree.state
        .pathTo(tip, parentThread ? MOST_MESSAGES_SINCE_SPAWN : 1)
        .reverse()
        .flatMap((entry) =>
          toolCallsOf(messageIn(entry) ?? { role: "user", content: [] }).map((call) => ({ entry, call })),
        ),
    );
    // Finds the call whose arguments contain the most of the prompt. Without a header naming the parent, they must
    // contain all of it.
    const scores = calls.map(({ entry, call }) => {
      if (!parentThread && tree.instructionsAt(entry.id).systemPrompt === arrival.request.systemPrompt) return 0;
      const texts = Object.values(call.arguments).filter((value) => typeof value === "string");
      const held = texts.filter((text) => (parentThread ? prompt.includes(text.trim()) : prompt === text));
      return held.reduce((sum, text) => sum + text.length, 0);
    });
    const best = Math.max(...scores);
    const spawn = best > 0 || parentThread ? calls[scores.indexOf(best)] : undefined;
    if (!spawn) return undefined;
    const { entry, call } = spawn;
    const starts = tree.subagentStarts.filter(
      (start) => start.parentId === entry.id && tree.recordedOf(start)?.toolCallId === call.id,
    );
    return { ...this.#search.below(entry.id, [], starts), role: "subagent", toolCallId: call.id };
  }

  #latestOf(thread: string): RunState | undefined {
    return this.tree.latestRun((recorded) => recorded.thread === thread && recorded.role !== "side");
  }

  #tipOf(run: RunState | undefined): SessionEntry | undefined {
    const { entriesById } = this.tree.state;
    const last = run && entriesById.get(lastEntryIdOf(run) ?? "");
    return last?.type === "message" && isUnfinished(last.message) ? entriesById.get(last.parentId ?? "") : last;
  }

  /** The step that stands for what was compacted, among the first `count`. -1 if there is none. */
  #summaryIndex(tipId: string | null, count: number): number {
    const { hints, steps } = this.arrival;
    const texts = steps.slice(0, count).map(({ message }) => (message.role === "user" ? textOf(message) : ""));
    const asked = hints.thread === undefined ? undefined : this.tree.latestRun(({ thread }) => thread === hints.thread);
    const answer = asked?.start.recorded?.role === "side" && asked.start.parentId ? asked.entries.at(-1) : undefined;
    const written = answer?.type === "message" && isReply(answer) ? textOf(answer.message).trim() : "";
    const marked = texts.findLastIndex(
      (text) => hints.client.summary?.test(text) || (written && text.includes(written)),
    );
    if (marked >= 0 || hints.client.summary) return marked;
    const path = texts.some(Boolean) ? this.tree.state.pathTo(tipId) : [];
    const isOnPath = ({ message }: Step): boolean =>
      path.some((entry) => entry.type === "message" && closenessOf(message, entry.message) > 0);
    return steps.findIndex((step, index) => texts[index] && !isOnPath(step));
  }

  #withNewSummary(place: Place | undefined): Place | undefined {
    const index = place ? this.#summaryIndex(place.at, place.entries.findIndex(Boolean)) : -1;
    const step = this.arrival.steps[index];
    const summary = step && textOf(step.message);
    return place && summary && !this.tree.compactions.has(summary) ? { ...place, summary } : place;
  }

  /** A request that shares no reply with its own thread has had that thread's history replaced by a summary. */
  #afterNewCompaction(exact: Place): Place | undefined {
    const { hints, steps } = this.arrival;
    const tip = hints.thread === undefined ? undefined : this.#tipOf(this.#latestOf(hints.thread));
    if (!tip || exact.entries.some((entry) => entry && isReply(entry))) return undefined;
    // What came before had no tools, so it was not this agent's work.
    if (this.arrival.request.tools.length && this.tree.instructionsAt(tip.id).tools?.length === 0) return undefined;
    const index = this.#summaryIndex(tip.id, steps.length);
    const step = steps[index];
    if (!step || index < exact.entries.length) return undefined;
    return { at: tip.id, entries: Array(index + 1).fill(undefined), summary: textOf(step.message) };
  }
}
