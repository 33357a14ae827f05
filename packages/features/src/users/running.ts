import { CoppiceError } from "@coppice/protocol";
import type { RunQueue, Sessions } from "@coppice/runs";
import { kindOf } from "@coppice/session";

/** The runs that each user has on all servers together. */
export class Running {
  constructor(
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
  ) {}

  async all(user: string): Promise<{ runId: string; sessionId: string }[]> {
    const active = await this.queue.active();
    const places = await Promise.all(active.map(({ sessionId }) => this.sessions.placeOf(sessionId)));
    return active.filter((_, index) => places[index]?.owner === user);
  }

  /** A sub-agent is part of its parent's run, and a recorded agent runs elsewhere. */
  async counted(user: string): Promise<string[]> {
    const counted: string[] = [];
    for (const { runId, sessionId } of await this.all(user)) {
      const counts = this.sessions.use(sessionId, ({ state }) => {
        const run = state.runs.get(runId);
        return !state.header.subagent && !(run && kindOf(run.start).type === "recorded");
      });
      if (await counts.catch(() => true)) counted.push(runId);
    }
    return counted;
  }

  /** Throws unless there is room for more runs. No server starts another for this user until the result is called. */
  holdRoom(user: string, more: number, most: number): Promise<() => void> {
    return new Promise((resolve, reject) => {
      const hold = async (): Promise<void> => {
        const total = (await this.counted(user)).length + more;
        if (total <= most) return new Promise((release) => resolve(release));
        const advice = more > most ? "Start fewer" : "Wait for one to end, or stop it";
        throw new CoppiceError(
          "too_many_runs",
          `Your limit of runs at once is ${most}, and this would make ${total}. ${advice}.`,
        );
      };
      this.queue.exclusively(`runs of ${user}`, hold).catch(reject);
    });
  }
}
