import { CoppiceError, changeSettings, type ForkGroup, type ForkRequest, type ResponseOf } from "@coppice/protocol";
import { FileKeeper } from "../checkpoints/file-keeper.ts";
import { newId } from "../ids.ts";
import { begin, type Launch, type Site } from "../runs/launch.ts";
import type { Runs } from "../runs/runs.ts";
import { checkSettings } from "../runs/settings.ts";
import { summarizeRun } from "../runs/summary.ts";
import type { Services } from "../services.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { refuseEntryOfNewSession, type Sessions } from "../sessions/sessions.ts";
import { makeCopy, patternAt } from "./copies.ts";

/** Starts several runs from one entry, each in its own copy of the files. */
export class Forks {
  constructor(
    private readonly services: Services,
    private readonly sessions: Sessions,
    private readonly runs: Runs,
  ) {}

  start({ sessionId: wanted, parentId: from, variants, check }: ForkRequest): Promise<ResponseOf<"startForks">> {
    return this.runs.admit(async () => {
      for (const { text: _, ...change } of variants) await checkSettings(this.services, change);
      const sessionId = await this.sessions.resolve(wanted, () => refuseEntryOfNewSession(from));
      return this.services.cache.use(sessionId, (session) =>
        session.whenFree(this.services.activity, async () => {
          if (check) await this.#refuseUnsafeCheck(session);
          const parentId = session.parentFor(from);
          const fork = { id: newId(), check };
          const plans = variants.map(({ text, ...change }): Launch => {
            const settings = changeSettings(session.state.settingsAt(parentId), change);
            return {
              parentId,
              prompt: text === undefined ? undefined : { role: "user", content: [{ type: "text", text }] },
              settings,
              fork,
            };
          });
          return { forkId: fork.id, sessionId, runs: await this.#beginAll(session, parentId, plans) };
        }),
      );
    });
  }

  list(sessionId: string): Promise<ForkGroup[]> {
    return this.services.cache.use(sessionId, ({ state }) => {
      const groups = new Map<string, ForkGroup>();
      for (const run of state.runs.values()) {
        const { forkId, parentId, check } = run.start;
        if (!forkId) continue;
        const group = groups.get(forkId) ?? { forkId, parentId, check, runs: [] };
        groups.set(forkId, group);
        group.runs.push(summarizeRun(this.services.activity, sessionId, run));
      }
      return [...groups.values()];
    });
  }

  async #refuseUnsafeCheck({ state }: OpenSession): Promise<void> {
    if ((await this.services.sandboxes.status()).works || this.services.tools.policyOf(state).mode === "allow") return;
    throw new CoppiceError(
      "invalid_request",
      "check: with no sandbox it would run the forks' code with all your rights. Set the session's permissions to \"allow\", or leave the check out.",
    );
  }

  /** No run starts until every copy is made, and if one cannot start, the others are stopped. */
  async #beginAll(session: OpenSession, parentId: string | null, plans: Launch[]): Promise<{ runId: string }[]> {
    const { workspaces, workers, folderLocks, activity } = this.services;
    await workspaces.removeCopies(session.id);
    const keeper = new FileKeeper(workers, await workspaces.open(session.state.header));
    const unused: Site[] = [];
    try {
      const pattern = await folderLocks.with(keeper.workspace.root, () =>
        patternAt(this.services, session, keeper, parentId),
      );
      const copies = await Promise.allSettled(
        plans.map(async () => unused.push(await makeCopy(this.services, session.id, pattern))),
      );
      for (const copy of copies) if (copy.status === "rejected") throw copy.reason;
      const started: { runId: string }[] = [];
      for (const plan of plans) {
        const [site] = unused;
        if (site) started.push({ runId: (await begin(this.services, session, plan, site)).runId });
        unused.shift();
      }
      return started;
    } catch (error) {
      for (const run of activity.runsIn(session.id)) run.stop("cancelled");
      await Promise.all(unused.map((site) => site.close()));
      throw error;
    } finally {
      keeper.close();
    }
  }
}
