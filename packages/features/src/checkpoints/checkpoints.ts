import type { CheckpointStore, Machine, OtherWrite, Span, Workspace } from "@coppice/machine";
import { overlap } from "@coppice/machine";
import type { DiskStatus, DiskUse, FileDiff, RestoreRequest, RestoreResponse } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { OpenSession, Sessions } from "@coppice/runs";
import { restore } from "@coppice/runs";
import type { Checkpoint } from "@coppice/session";
import type { Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import { diskStatusOf, spanOf } from "./disk.ts";

export interface Entries {
  from?: string;
  to?: string;
  later?: boolean;
}

/** Where the first run on the path to an entry began. */
function firstOnPath({ state }: OpenSession, entryId: string): Checkpoint | undefined {
  return state
    .pathTo(entryId)
    .map(({ id }) => state.files.ownOf(id))
    .find((checkpoint) => checkpoint?.state);
}

/** Undefined before the first message. It opens no workspace. */
export async function spanBetween(
  states: CheckpointStore,
  machine: Machine,
  session: OpenSession,
  { from, to, later }: Entries,
): Promise<Span | undefined> {
  const { files, header } = session.state;
  const last = session.parentFor(to);
  if (last === null) return undefined;
  const end = later ? files.latestAt(last) : files.at(last);
  const start = from === undefined ? firstOnPath(session, last) : files.at(session.entry(from).id);
  return spanOf(states, session.id, { root: machine.folderOf(header), machine: header.machine }, start, end);
}

/** Restores, compares and frees the states of workspaces. */
export class Checkpoints {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly machine: Machine,
    private readonly states: CheckpointStore,
    private readonly secrets: Secrets,
  ) {}

  restore(sessionId: string, request: RestoreRequest): Promise<RestoreResponse> {
    return this.sessions.use(sessionId, (session) =>
      session.exclusively(async () => {
        session.refuseIfDeleted();
        if (!request.dryRun) await session.refuseIfBusy();
        const workspace = await this.machine.open(session.state.header);
        const snapshots = workspace.snapshots();
        try {
          const done = await workspace.lock.inTurn(() => restore(session, snapshots, request));
          return request.patches ? { ...done, files: await this.secrets.redactDiffs(workspace, done.files) } : done;
        } finally {
          snapshots.close();
          if (!request.dryRun) session.announceChange();
        }
      }),
    );
  }

  disk(sessionId: string): Promise<DiskStatus> {
    return this.sessions.use(sessionId, (session) => diskStatusOf(this.machine, this.states, session));
  }

  async diff(sessionId: string, entries: Entries): Promise<FileDiff[]> {
    const { span, workspace } = await this.#spanOf(sessionId, entries);
    return span ? this.secrets.redactDiffs(workspace, await this.states.run("diff", span)) : [];
  }

  /** Refuses a patch that holds a secret: once masked, it would not apply, or would write the mask into the file. */
  async patch(sessionId: string, entries: Entries): Promise<string> {
    const { span, workspace } = await this.#spanOf(sessionId, entries);
    if (!span) return "";
    let revealing: string[] = [];
    // A secret may be only in the context lines, so try again with one line of context, the least that Git needs.
    for (const context of [3, 1]) {
      const patches = await this.states.run("patches", { ...span, context });
      const plain = patches.map(({ path, contents }) => ({ path, patch: contents }));
      const masked = await this.secrets.redactDiffs(workspace, plain);
      revealing = masked.filter(({ patch }, index) => patch !== plain[index]?.patch).map(({ path }) => path);
      if (!revealing.length) return patches.map(({ patch }) => patch).join("");
    }
    throw new CoppiceError(
      "holds_secret",
      `The patch would give away a secret in ${revealing.slice(0, 5).join(", ")}, and with a mask it would not apply. Restore this branch's files, and take them from the workspace.`,
    );
  }

  diskUse(): Promise<DiskUse> {
    return this.states.diskUse();
  }

  /** Frees what no session refers to, and says how much that was. */
  collectGarbage(): Promise<DiskUse> {
    return this.states.collectGarbage(async () => {
      const listedAt = Date.now();
      const { sessions } = await this.store.list({ limit: Infinity });
      // Checking a folder's two oldest sessions is enough, since at most one of them made a given write.
      const oldestIn = new Map<string, { id: string; since: number }[]>();
      for (const { id, workspace, createdAt } of sessions) {
        if (!workspace) continue;
        const known = [...(oldestIn.get(workspace) ?? []), { id, since: Date.parse(createdAt) || 0 }];
        oldestIn.set(workspace, known.sort((a, b) => a.since - b.since).slice(0, 2));
      }
      const folders = [...oldestIn];
      // A write matters only to another session in its folder that has an earlier state to go back to.
      const isNeeded = ({ at, sessionId, root }: OtherWrite): boolean =>
        at >= listedAt ||
        folders.some(
          ([folder, oldest]) =>
            overlap(folder, root) && oldest.some(({ id, since }) => id !== sessionId && since <= at),
        );
      return [...(await this.states.writes.prune(isNeeded)), ...(await this.store.findFileReferences())];
    });
  }

  #spanOf(sessionId: string, entries: Entries): Promise<{ span?: Span; workspace?: Workspace }> {
    return this.sessions.use(sessionId, async (session) => {
      const span = await spanBetween(this.states, this.machine, session, entries);
      return { span, workspace: span && (await this.machine.find(session.state.header)) };
    });
  }
}
