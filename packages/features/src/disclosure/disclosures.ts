import type { CheckpointStore, Machine, Workspace } from "@coppice/machine";
import { EXPERIMENTS } from "@coppice/protocol";
import type { Sessions } from "@coppice/runs";
import type { SessionHeader, SessionState } from "@coppice/session";
import type { Secrets } from "@coppice/tools";
import { LRUCache } from "lru-cache";
import { Disclosure } from "./disclosure.ts";

const MOST_KEPT = 20;
/** Where a machine has a managed workspace. The copies of forks and trials lie beside it. */
const BELOW_HOME = /\/sessions\/[^/]+\/workspace$/;

export interface DisclosureParts {
  sessions: Sessions;
  machine: Machine;
  states: CheckpointStore;
  secrets: Secrets;
  /** The server's. */
  home: string;
}

/** Makes disclosures, and keeps those of the sessions that were last read through a link. */
export class Disclosures {
  readonly #kept = new LRUCache<string, Promise<Disclosure>>({ max: MOST_KEPT });

  constructor(private readonly parts: DisclosureParts) {}

  /** A new disclosure, which has not read the session yet. Given a workspace, it knows the secrets on disk there. */
  async create(header: SessionHeader, workspace?: Workspace): Promise<Disclosure> {
    const { secrets, states, machine, home } = this.parts;
    const managed = machine.folderOf({ id: header.id, machine: header.machine });
    return new Disclosure(await secrets.ofEntries(workspace, []), states, {
      workspaces: [machine.folderOf(header), ...(await this.#foldersOfCases(header))],
      homes: [home, managed.replace(BELOW_HOME, "")],
      belowHome: `/sessions/${header.id}/workspace`,
      areAllKnown: header.machine === undefined || managed.startsWith("/"),
    });
  }

  /** A trial works in a copy, but its history and its graders may name the original. */
  async #foldersOfCases({ partOf, subagent }: SessionHeader): Promise<string[]> {
    if (partOf === undefined || partOf === EXPERIMENTS || subagent) return [];
    const plan = await this.parts.sessions.use(partOf, ({ state }) => state.experiment?.plan);
    return plan ? [plan, ...plan.sources].flatMap(({ workspace }) => workspace ?? []) : [];
  }

  /** The up-to-date disclosure for a link's reader. A sub-agent shares that of the session that started it. */
  async of(state: SessionState): Promise<Disclosure> {
    const rootId = state.header.subagent?.sessionId;
    const found = rootId
      ? this.parts.sessions.use(rootId, (root) => this.of(root.state))
      : (this.#kept.get(state.id) ?? this.create(state.header));
    if (!rootId) this.#kept.set(state.id, found);
    const disclosure = await found;
    await disclosure.learn(state);
    return disclosure;
  }

  ofSession(sessionId: string): Promise<Disclosure> {
    return this.parts.sessions.use(sessionId, ({ state }) => this.of(state));
  }
}
