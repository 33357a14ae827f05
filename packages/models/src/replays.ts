import type { AgentMessage, Replay } from "@coppice/protocol";
import * as z from "zod";

const Envelope = z.object({ kept: z.unknown().optional(), startsAfresh: z.boolean().optional() });

/** The `replay` data of a request's messages, such as signed reasoning. It goes back only to the model and server it came from. */
export class Replays {
  readonly #kept = new Map<AgentMessage, unknown>();
  #wereRefused = false;

  constructor(
    private readonly origin: string,
    messages: readonly AgentMessage[],
  ) {
    for (const message of messages) {
      if (message.role !== "assistant" || message.replay?.origin !== origin) continue;
      const { kept, startsAfresh } = Envelope.safeParse(message.replay.data).data ?? {};
      if (startsAfresh) this.#kept.clear();
      if (kept) this.#kept.set(message, kept);
    }
  }

  of(message: AgentMessage): unknown {
    return this.#kept.get(message);
  }

  /** Drops the data when the server no longer accepts it, as after a change of account. Says whether there was any. */
  drop(): boolean {
    if (this.#kept.size === 0) return false;
    this.#kept.clear();
    this.#wereRefused = true;
    return true;
  }

  /** What to store with the reply. It records a refusal, so that later requests leave out what this one did. */
  keep(kept: object | undefined): Replay | undefined {
    if (!kept && !this.#wereRefused) return undefined;
    return { origin: this.origin, data: { ...(kept && { kept }), ...(this.#wereRefused && { startsAfresh: true }) } };
  }
}
