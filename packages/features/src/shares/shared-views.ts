import { SOME_WORKSPACE } from "@coppice/formats/bundle";
import type { EntryMatch, SessionOverview, SessionResponse, ToolList, TreePage } from "@coppice/protocol";
import { CoppiceError, messageOf, PLAIN_RECORDING, treeNodeOf } from "@coppice/protocol";
import type { RunQueue, Sessions, SettingsResolver } from "@coppice/runs";
import { titleOf } from "@coppice/session";
import { inSlices } from "@coppice/session/slices";
import type { Store } from "@coppice/store";
import { builtInTools } from "@coppice/tools";
import type { Disclosures } from "../disclosure/disclosures.ts";
import { searchEntries } from "../sessions/search.ts";
import { SessionViews } from "../sessions/views.ts";

export interface ViewParts {
  store: Store;
  queue: RunQueue;
  sessions: Sessions;
  settings: SettingsResolver;
}

async function builtInList(): Promise<ToolList> {
  const tools = builtInTools.map(({ definition }) => definition);
  return { tools, ownTools: [], mcpServers: [], skills: [], agents: [] };
}

/** A session as a link shows it. What is cut short, such as a preview, is cut from text that has been masked. */
export class SharedViews {
  /** These views contact no machine, and start no source of tools. */
  readonly #views: SessionViews;

  constructor(
    private readonly parts: ViewParts,
    private readonly disclosures: Disclosures,
  ) {
    const { store, queue, sessions, settings } = parts;
    const catalog = { list: builtInList, commands: async () => [], policyOf: () => ({ mode: "read-only" as const }) };
    const machine = { find: async () => undefined, folderOf: () => SOME_WORKSPACE, statusOf: () => undefined };
    this.#views = new SessionViews(store, queue, sessions, settings, catalog, machine);
  }

  /** Masks an answer about a session. */
  async masked<Answer>(sessionId: string, answer: Promise<Answer>): Promise<Answer> {
    const whole = await answer;
    return (await this.disclosures.ofSession(sessionId)).of(whole);
  }

  /** For bytes and lists that are masked already. A failure may quote a checkpoint's problem, with its path. */
  withMaskedFailure<Answer>(sessionId: string, answer: Promise<Answer>): Promise<Answer> {
    return answer.catch(async (error: unknown) => {
      const message = (await this.disclosures.ofSession(sessionId)).text(messageOf(error));
      throw new CoppiceError(error instanceof CoppiceError ? error.code : "internal", message);
    });
  }

  ref: SessionViews["ref"] = (id) => this.#views.ref(id);
  path: SessionViews["path"] = (id, query) => this.masked(id, this.#views.path(id, query));

  async whole(id: string): Promise<SessionResponse> {
    return { ...(await this.masked(id, this.#views.whole(id))), title: await this.#titleOf(id) };
  }

  /** Lists its fields one by one, so that a new field is not shared by accident. */
  async overview(id: string): Promise<SessionOverview> {
    const all = await this.masked(id, this.#views.overview(id));
    const { createdAt, updatedAt, busy, waiting, leafId, entryCount, usage, labels, explanations, activeRuns } = all;
    const { folder, permissions, trial, subagent, warnings } = all;
    return {
      ...{ id, createdAt, updatedAt, busy, waiting, leafId, entryCount, usage, labels, explanations, activeRuns },
      ...{ folder, permissions, trial, subagent, warnings, hasAgentsFile: false, allowRules: [] },
      title: await this.#titleOf(id),
      files: { standsAt: all.files.standsAt },
      recording: all.recording && PLAIN_RECORDING,
    };
  }

  async tree(id: string, query: { offset: number; limit: number }): Promise<TreePage> {
    const page = await this.#views.tree(id, query);
    return this.parts.sessions.use(id, async (session) => {
      const disclosure = await this.disclosures.of(session.state);
      const nodes: TreePage["nodes"] = [];
      for await (const slice of inSlices(page.nodes)) {
        for (const { id: entryId, filesChanged, filesProblem } of slice) {
          const node = treeNodeOf(disclosure.of(session.entry(entryId)));
          nodes.push({ ...node, filesChanged, filesProblem: filesProblem && disclosure.text(filesProblem) });
        }
      }
      return { ...page, nodes };
    });
  }

  /** Searches the masked text, since searching the real text would reveal a secret letter by letter. */
  search(id: string, query: string): Promise<EntryMatch[]> {
    return this.parts.sessions.use(id, async ({ state }) => {
      const disclosure = await this.disclosures.of(state);
      return searchEntries(state, query, false, (value) => disclosure.of(value));
    });
  }

  #titleOf(id: string): Promise<string> {
    return this.parts.sessions.use(id, async ({ state }) => {
      const disclosure = await this.disclosures.of(state);
      return disclosure.titleOf(state) || disclosure.text(titleOf(state.digest));
    });
  }
}
