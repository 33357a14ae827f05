import type { ForkGroup, ForkRequest, ResponseOf } from "@coppice/protocol";
import { CoppiceError } from "@coppice/protocol";
import type { Job, Runs, Sessions, SettingsResolver } from "@coppice/runs";
import { promptOf } from "@coppice/runs";
import { newId } from "@coppice/session";

/** Starts several runs from one entry, each in its own copy of the files. */
export class Forks {
  constructor(
    private readonly sessions: Sessions,
    private readonly runs: Runs,
    private readonly settings: SettingsResolver,
  ) {}

  async start(
    { sessionId: wanted, parentId: from, variants, check, takeOver, requestId }: ForkRequest,
    owner?: string,
  ): Promise<ResponseOf<"startForks">> {
    const { runId, sessionId } = await this.runs.onlyOnce(owner, requestId, async () => {
      for (const { text: _, ...change } of variants) await this.settings.check(change, owner);
      return this.runs.submit(await this.sessions.resolve(owner, wanted, from), async (session) => {
        const parentId = session.parentFor(from);
        if (check && !takeOver && session.state.recordedAt(parentId))
          throw new CoppiceError(
            "invalid_request",
            "check: a recorded agent's requests change no file. Leave it out, or set takeOver.",
          );
        const runs = variants.map(async ({ text, ...change }, index) => ({
          prompt: promptOf(text),
          settings: await this.settings.after(session.state.runAt(parentId), change),
          // Only the last run stores the id, so the request can be repeated if the start fails midway.
          requestId: index === variants.length - 1 ? requestId : undefined,
        }));
        const [forkId, recorded] = [newId(), takeOver ? undefined : session.state.recordedAt(parentId)];
        const kind: Job["kind"] = recorded ? { type: "resend", recorded, forkId } : { type: "fork", forkId, check };
        return { kind, parentId, runs: await Promise.all(runs) };
      });
    });
    const group = (await this.list(sessionId)).find(({ runs }) => runs.some((run) => run.runId === runId));
    if (!group) throw new CoppiceError("invalid_request", "That requestId was used for a run that is no fork.");
    return { forkId: group.forkId, sessionId, runs: group.runs.map((run) => ({ runId: run.runId })) };
  }

  list(sessionId: string): Promise<ForkGroup[]> {
    return this.sessions.look(sessionId, async (session) => {
      const summarize = await session.summarizer();
      const groups = new Map<string, ForkGroup>();
      for (const run of session.state.forks) {
        const { forkId = "", parentId, check } = run.start;
        const group = groups.get(forkId) ?? { forkId, parentId, check, runs: [] };
        groups.set(forkId, group);
        group.runs.push(summarize(run));
      }
      return [...groups.values()];
    });
  }
}
