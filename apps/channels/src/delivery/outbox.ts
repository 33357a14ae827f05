import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@coppice/protocol";
import { type Chat, type Platform, PlatformError } from "../platform.ts";

/** Knows when the next call may be made. */
export class Pacer {
  #lastCall = Number.NEGATIVE_INFINITY;
  #heldUntil = 0;

  /** How long until `gapMs` have passed since the last call, and any hold has ended. */
  waitFor(gapMs: number): number {
    return Math.max(this.#lastCall + gapMs, this.#heldUntil) - performance.now();
  }

  mark(): void {
    this.#lastCall = performance.now();
  }

  hold(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + ms);
  }
}

/** An edit that can wait is paced this much slower, to leave room for a message that cannot. */
const EDIT_SLOWDOWN = 1.5;
const LONGEST_PAUSE_MS = 60_000;
/** About a quarter of an hour. A rate limit does not count. */
const MOST_FAILURES = 20;
const TYPING_LASTS_MS = 5000;

export interface Call {
  make(chat: Chat): Promise<void>;
  /** Told when the call has failed for good. The same call must not be offered again. */
  giveUp(isGone: boolean): void;
  isEdit?: boolean;
  canWait?: boolean;
}

/** What all of one platform's chats share. */
export interface SharedByChats {
  platform: Pick<Platform, "limit" | "mostFileBytes" | "sharedEditIntervalMs">;
  edits: Pacer;
  /** Another server will go on with the runs that are being shown. */
  isLeaving?: boolean;
  report(problem: string): void;
}

/** Makes one chat's API calls, at the platform's pace, with its rate limits and failures waited out. */
export class Outbox {
  readonly #pacer = new Pacer();
  readonly #typing = new Pacer();
  #failures = 0;

  constructor(
    readonly chat: Chat,
    readonly shared: SharedByChats,
  ) {}

  /** Makes calls until `next` has none. It is asked again after each wait, so no call holds stale text. */
  async drain(next: () => Call | undefined, afterCall?: () => Promise<void>): Promise<void> {
    for (let call = next(); call; call = next()) {
      const wait = this.#waitFor(call);
      // In short steps, since a more urgent call may come up meanwhile.
      await (wait > 0
        ? sleep(Math.min(wait, Math.max(this.chat.intervalMs / 2, 1)))
        : this.#attempt(call).then(afterCall));
    }
  }

  /** Never fails, and is left out whenever something else shows that the bot is at work. */
  showTyping(): void {
    if (this.#pacer.waitFor(TYPING_LASTS_MS) > 0 || this.#typing.waitFor(TYPING_LASTS_MS) > 0) return;
    this.#typing.mark();
    this.chat.showTyping?.().catch(() => undefined);
  }

  #waitFor({ isEdit, canWait }: Call): number {
    const { edits, platform } = this.shared;
    const own = this.#pacer.waitFor(this.chat.intervalMs * (canWait ? EDIT_SLOWDOWN : 1));
    return isEdit ? Math.max(own, edits.waitFor(platform.sharedEditIntervalMs ?? 0)) : own;
  }

  async #attempt(call: Call): Promise<void> {
    this.#pacer.mark();
    if (call.isEdit) this.shared.edits.mark();
    try {
      await call.make(this.chat);
      this.#failures = 0;
    } catch (error) {
      const { kind = "refused", retryAfterMs = 1000 } = error instanceof PlatformError ? error : {};
      if (kind === "rate_limited") return this.#pacer.hold(retryAfterMs);
      if (kind === "transient" && ++this.#failures < MOST_FAILURES) {
        if (this.#failures === 1) this.shared.report(`A message is held up. ${messageOf(error)}`);
        return this.#pacer.hold(Math.min(this.chat.intervalMs * 2 ** this.#failures, LONGEST_PAUSE_MS));
      }
      if (kind !== "gone") this.shared.report(`A message did not reach ${this.chat.id}. ${messageOf(error)}`);
      this.#failures = 0;
      call.giveUp(kind === "gone");
    }
  }
}
