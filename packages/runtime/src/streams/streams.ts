import { once } from "node:events";
import type { Notice } from "@coppice/protocol";
import type { EventLine, LiveRun } from "../runs/live-run.ts";
import type { Services } from "../services.ts";
import type { SessionViews } from "../sessions/views.ts";
import { followRun } from "./follow.ts";

export interface Frame {
  json: string;
  seq?: number;
}

/** Where a stream goes. `send` resolves when the reader can take more, and `signal` aborts when it has left. */
export interface Sink {
  signal: AbortSignal;
  /** Says that frames will follow. A stream that ends without this or `send` had nothing left. */
  open(): void;
  send(frames: readonly Frame[]): Promise<void>;
}

export interface FollowRequest {
  runId: string;
  after: number;
  withSession: boolean;
}

export interface WatchRequest {
  sessionId?: string;
  after: ReadonlyMap<string, number>;
}

/** Sends events to readers. */
export class Streams {
  constructor(
    private readonly services: Services,
    private readonly views: SessionViews,
    private readonly closing: AbortSignal,
  ) {}

  /** One run, to its end. */
  async follow({ runId, after, withSession }: FollowRequest, sink: Sink): Promise<void> {
    if (this.services.activity.run(runId)) sink.open();
    for await (const lines of followRun(this.services, runId, after, sink.signal)) {
      const last = lines.at(-1);
      const isEnd = withSession && last?.type === "run_done";
      await sink.send(isEnd ? lines.with(-1, await this.#attachSession(runId, last)) : lines);
    }
  }

  /** Notices about all sessions and the runs of one, until the reader leaves or the server stops. */
  async watch({ sessionId, after }: WatchRequest, sink: Sink): Promise<void> {
    const { activity } = this.services;
    const relays = new Map<string, Promise<void>>();
    const relay = (runId: string): void => {
      if (relays.has(runId)) return;
      // A run's entries hang from those of the runs before it, so a slow reader gets those first.
      const earlier = [...relays].filter(([id]) => !activity.run(id)).map(([, done]) => done);
      const done = Promise.all(earlier)
        .then(() => this.follow({ runId, after: after.get(runId) ?? 0, withSession: false }, sink))
        // The reader has left, or the run's session is gone, of which a notice tells.
        .catch(() => undefined)
        .finally(() => relays.delete(runId));
      relays.set(runId, done);
    };
    const onRun = (run: LiveRun): void => {
      if (run.sessionId === sessionId) relay(run.runId);
    };
    const notices = new NoticeSender(sink);
    const onNotice = (notice: Notice): void => notices.add(notice);

    notices.add({ type: "ready" });
    for (const runId of after.keys()) relay(runId);
    activity.runs.forEach(onRun);
    activity.on("runStarted", onRun).on("notice", onNotice);
    await whenEither(sink.signal, this.closing);
    activity.off("runStarted", onRun).off("notice", onNotice);
    await Promise.all(relays.values());
  }

  async #attachSession(runId: string, done: EventLine): Promise<EventLine> {
    const session = await this.services.cache.useRun(runId, ({ id }) => this.views.whole(id));
    return { ...done, json: `${done.json.slice(0, -1)},"session":${JSON.stringify(session)}}` };
  }
}

async function whenEither(first: AbortSignal, second: AbortSignal): Promise<void> {
  if (first.aborted || second.aborted) return;
  await once(second, "abort", { signal: first }).catch(() => undefined);
}

/** While its reader is slow, equal notices merge, so there are never more than two for a session. */
class NoticeSender {
  readonly #unsent = new Set<string>();
  #isSending = false;

  constructor(private readonly sink: Sink) {}

  add(notice: Notice): void {
    this.#unsent.add(JSON.stringify(notice));
    if (!this.#isSending) this.#sendAll().catch(() => undefined);
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    while (this.#unsent.size) {
      const frames = [...this.#unsent].map((json) => ({ json }));
      this.#unsent.clear();
      await this.sink.send(frames);
    }
    this.#isSending = false;
  }
}
