import { setTimeout as delay } from "node:timers/promises";
import { CONTENT_TYPES, type Encoding, type Span, spansOfRun, writeSpans } from "@coppice/formats/otel";
import { messageOf } from "@coppice/protocol";
import { type RunQueue, type Sessions, whenOver } from "@coppice/runs";
import type { Secrets } from "@coppice/tools";
import pLimit from "p-limit";

/** The resource attribute by which a server knows its own spans when they come back to it. */
export const ORIGIN = "coppice.origin";

const MOST_WAITING_RUNS = 1000;
const BATCH_CHARACTERS = 1_000_000;
const REQUEST_MS = 10_000;
const STOP_MS = 2000;
const RETRY_DELAYS_MS = [1000, 4000];
const TRANSIENT = [429, 502, 503, 504];
const WARNING_INTERVAL_MS = 60_000;

export interface ExportSettings {
  url: string;
  headers: Record<string, string>;
  encoding: Encoding;
  serviceName: string;
  hasContent: boolean;
}

export interface ExporterParts {
  queue: RunQueue;
  sessions: Sessions;
  secrets: Secrets;
  origin: string;
}

/** Sends each run that ends to a collector. Only the ids of runs wait, and their spans are made as they are sent. */
export class TraceExporter {
  readonly #inTurn = pLimit(1);
  readonly #pending = new Set<Promise<void>>();
  readonly #stopped = new AbortController();
  readonly #unsubscribe: () => void;
  #warnedAt = 0;

  constructor(
    private readonly parts: ExporterParts,
    private readonly settings: ExportSettings,
  ) {
    this.#unsubscribe = parts.queue.subscribe((news) => {
      if (news.type !== "run_started" || news.isElsewhere) return;
      const { queue, sessions } = parts;
      const takeovers = queue.isShared ? sessions.useRun(news.runId, (_, run) => run.takeovers) : undefined;
      const sent = Promise.all([takeovers, whenOver(queue, news.runId)])
        .then(([takeovers]) => {
          if (this.#inTurn.pendingCount >= MOST_WAITING_RUNS) throw new Error("too many runs are waiting for it");
          return this.#inTurn(() => this.#send(news.sessionId, news.runId, takeovers));
        })
        .catch((error: unknown) => this.#warn(news.runId, error))
        .finally(() => this.#pending.delete(sent));
      this.#pending.add(sent);
    });
  }

  /** Sends what is pending, but does not wait long for the collector. */
  async close(): Promise<void> {
    this.#unsubscribe();
    const { signal } = this.#stopped;
    await Promise.race([Promise.all(this.#pending), delay(STOP_MS, undefined, { signal })]);
    this.#stopped.abort();
  }

  async #send(sessionId: string, runId: string, takeovers: number | undefined): Promise<void> {
    const { sessions, secrets, origin } = this.parts;
    const { serviceName, hasContent } = this.settings;
    this.#stopped.signal.throwIfAborted();
    const state = await sessions.use(sessionId, (session) => session.state);
    const run = state.runs.get(runId);
    // A run that was taken over is exported by the server that had it last.
    if (!run || (this.parts.queue.isShared && run.takeovers !== takeovers)) return;
    const redactor = await secrets.ofEntries(undefined, hasContent ? state.entries : []);
    const resource = { "service.name": serviceName, [ORIGIN]: origin };
    let batch: Span[] = [];
    let size = 0;
    for (const span of spansOfRun(state, run, { resource, hasContent, mask: (value) => redactor.redactAll(value) })) {
      batch.push(span);
      size += JSON.stringify(span.attributes).length;
      if (size < BATCH_CHARACTERS) continue;
      await this.#post(batch);
      [batch, size] = [[], 0];
    }
    if (batch.length) await this.#post(batch);
  }

  async #post(spans: Span[]): Promise<void> {
    const { url, encoding } = this.settings;
    const { signal } = this.#stopped;
    const headers = { ...this.settings.headers, "content-type": CONTENT_TYPES[encoding] };
    const body = Buffer.from(writeSpans(spans, encoding));
    for (let attempt = 0; ; attempt++) {
      const limit = AbortSignal.any([signal, AbortSignal.timeout(REQUEST_MS)]);
      // A redirect would take the headers' secrets elsewhere.
      const response = await fetch(url, { method: "POST", headers, body, signal: limit, redirect: "manual" });
      await response.body?.cancel();
      if (response.ok) return;
      const wait = RETRY_DELAYS_MS[attempt];
      if (!wait || !TRANSIENT.includes(response.status)) throw new Error(`it answered ${response.status}`);
      await delay(wait, undefined, { signal });
    }
  }

  #warn(runId: string, error: unknown): void {
    if (Date.now() - this.#warnedAt < WARNING_INTERVAL_MS) return;
    this.#warnedAt = Date.now();
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    console.error(
      this.parts.secrets.redact(
        `A run's spans did not reach ${new URL(this.settings.url).host}: ${reason} (run ${runId})`,
      ),
    );
  }
}
