import { changeSettings, type ForkGroup, type ForkRequest, type ResponseOf } from "@coppice/protocol";
import { newId } from "../ids.ts";
import type { Admission } from "../runs/admission.ts";
import type { Launch } from "../runs/begin.ts";
import { checkSettings } from "../runs/settings.ts";
import { summarizeRun } from "../runs/summary.ts";
import type { Services } from "../services.ts";
import { refuseEntryOfNewSession, type Sessions } from "../sessions/sessions.ts";
import { beginForks } from "./begin-forks.ts";

/** Starts several runs from one entry, each in its own copy of the files. */
export class Forks {
  constructor(
    private readonly services: Services,
    private readonly sessions: Sessions,
    private readonly admission: Admission,
  ) {}

  start({ sessionId: wanted, parentId: from, variants, check }: ForkRequest): Promise<ResponseOf<"startForks">> {
    return this.admission.admit(async () => {
      for (const { text: _, ...change } of variants) await checkSettings(this.services, change);
      const sessionId = await this.sessions.resolve(wanted, () => refuseEntryOfNewSession(from));
      return this.services.cache.use(sessionId, (session) =>
        session.whenFree(this.services.activity, async () => {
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
          const runs = await beginForks(this.services, session, parentId, plans);
          return { forkId: fork.id, sessionId, runs: runs.map(({ runId }) => ({ runId })) };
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
}
