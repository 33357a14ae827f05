import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { ModelCatalog, Providers } from "@coppice/models/providers";
import type { NetworkOptions } from "@coppice/models/recording";
import type { RecordingSettings } from "@coppice/protocol";
import { hasCode, messageOf, PLAIN_RECORDING } from "@coppice/protocol";
import type { OpenSession, Sessions } from "@coppice/runs";
import type { Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import type { Users } from "../users/users.ts";
import { Exchange, type ExchangeContext } from "./exchange.ts";
import { Keepers, sendErrand } from "./keepers.ts";
import type { Name, Names } from "./names.ts";
import type { SessionFinder } from "./session-finder.ts";
import { Call } from "./wire/call.ts";
import { Caller } from "./wire/caller.ts";
import { outgoingOf, type RecorderUrl, upstreamOf } from "./wire/route.ts";
import type { Upstream } from "./wire/upstream.ts";
import { type Reach, upstreamFor } from "./wire/users-upstream.ts";
import { Masker } from "./writing/masker.ts";
import type { RunStarter } from "./writing/recorded-session.ts";
import { RecordedSession } from "./writing/recorded-session.ts";

const WARNING_INTERVAL_MS = 60_000;
/**
 * Limits the memory of answered requests that wait for a slow disk or database. Each adds an estimate for its reply.
 */
const [MOST_UNWRITTEN_BYTES, REPLY_BYTES] = [256 * 2 ** 20, 2 ** 16];
/** Many other providers' keys begin with `sk-` too. OpenAI's older ones hold its name in base64. */
const OWN_KEYS = { openai: /^sk-(proj|svcacct|admin)-|T3BlbkFJ/, anthropic: /^sk-ant-/ };

export interface RecorderParts extends RunStarter, Reach {
  users(): Promise<Pick<Users, "stillVouchesFor">>;
  store: Store;
  sessions: Sessions;
  providers: Providers;
  models: ModelCatalog;
  secrets: Secrets;
  network: NetworkOptions;
  /** The server's own token. */
  token?: string;
}

/** What a session's keeper is asked: to record a request, or to end the runs under a name. */
type Errand = { sessionId: string } & ({ url: RecorderUrl } | { given: string; exitCode: number });

/** The settings given when a name was minted override those of its session. */
function settingsOf({ replayTo, offline, ignore = [] }: Name, session = PLAIN_RECORDING): RecordingSettings {
  return {
    replayTo: replayTo === undefined ? session.replayTo : replayTo,
    offline: offline ?? session.offline,
    pause: session.pause,
    ignore: [...session.ignore, ...ignore],
  };
}

/** Stands between an agent and its provider: passes each request on, and has it recorded. */
export class Recorder {
  readonly #busy = new Map<Exchange, RecordedSession>();
  /** The sessions known to be offline, remembered in case a session cannot be opened. */
  readonly #wasOffline = new Set<string>();
  readonly #keepers: Keepers<Errand>;
  #unwrittenBytes = 0;
  #warnedAt = 0;

  constructor(
    private readonly parts: RecorderParts,
    private readonly names: Names,
    private readonly finder: SessionFinder,
  ) {
    this.#keepers = new Keepers(parts.queue, async (errand, request, response) => {
      if ("url" in errand) return this.handle(errand.url, request, response, errand.sessionId);
      await this.endRuns(errand.sessionId, errand.given, errand.exitCode);
      response.end();
    });
  }

  /** Throws only if the URL names nothing. `foundId` is set when another server has forwarded the request. */
  async handle(url: RecorderUrl, request: IncomingMessage, response: ServerResponse, foundId?: string): Promise<void> {
    const name = await this.names.resolve(url.name);
    const upstream = upstreamFor(name.owner, upstreamOf(name, url, request, this.parts), this.parts);
    const caller = new Caller(response);
    // Codex tries a WebSocket first, and falls back at once only on this status.
    if (request.headers.upgrade === "websocket")
      return caller.refuse(426, "http_only", "The recorder takes no WebSocket.");
    const call = await Call.read(request, url.path);
    if (!call) return;
    if (!foundId && call.method === "POST") await this.names.note(name, (report) => report.requests++);
    const assumed = name.assumed?.find((provider) => provider === url.provider);
    if (assumed && !call.credentials.some((key) => OWN_KEYS[assumed].test(key))) {
      const advice = `Set ${assumed.toUpperCase()}_BASE_URL for \`coppice record\`, or for no key use --demo`;
      const message = `Coppice found no base URL for this agent, and its key is not one for ${upstream.baseUrl}, so nothing was sent. ${advice}.`;
      return caller.refuse(400, "unknown_upstream", message);
    }

    let session: OpenSession | undefined;
    let sessionId: string | undefined;
    let isPassedOn = false;
    const record = async (): Promise<void> => {
      sessionId = (sessionId === undefined && foundId) || (await this.finder.find(name, call));
      if (sessionId === undefined) return;
      if (this.#unwrittenBytes > MOST_UNWRITTEN_BYTES) throw new Error("too much is waiting to be written");
      const entry = call.isWorthRecording ? await this.#keepers.enter(sessionId) : undefined;
      isPassedOn = entry?.line !== undefined;
      if (entry?.line) return this.#passOn(entry.line, { sessionId, url }, call, caller);
      await this.parts.sessions
        .use(sessionId, (open) => {
          session = open;
          if (open.state.recording?.offline) this.#wasOffline.add(open.id);
          else this.#wasOffline.delete(open.id);
          return call.isWorthRecording
            ? this.#exchange(open, { name, provider: url.provider, call, upstream }, caller)
            : undefined;
        })
        .finally(() => {
          const runs = session && entry ? RecordedSession.of(session, this.parts).runs : [];
          void Promise.all([...runs].map(({ ended }) => ended)).then(entry?.leave);
        });
    };
    await record()
      .catch((error: unknown) => {
        if (session || !hasCode(error, "not_found")) throw error;
        // Its session has been deleted, so it gets a new one.
        this.finder.forget();
        [name.sessionId, name.hasCheckpoints] = [undefined, false];
        return record();
      })
      .catch((error: unknown) => {
        this.#warn(error);
        if (session) caller.cut();
      });
    if (isPassedOn || (session && call.isWorthRecording)) return;
    if (name.offline ?? this.#wasOffline.has(sessionId ?? ""))
      return caller.refuse(
        409,
        "differs_from_record",
        "The recording is offline, and this request is not in its record.",
      );
    const left = new AbortController();
    void caller.closed.then(() => left.abort());
    await upstream.send(outgoingOf(call, this.parts.token), left.signal).then(
      (reply) => caller.relay(reply),
      () => undefined,
    );
  }

  /** Resolves once all that has come over the wire so far is recorded. */
  async flush(): Promise<void> {
    await Promise.all([...new Set(this.#busy.values())].map(({ backlog }) => backlog.now(() => undefined)));
  }

  /** Ends the runs of the agent under this name, which has exited. */
  async endRuns(sessionId: string, given: string, exitCode: number): Promise<void> {
    const entry = await this.#keepers.enter(sessionId);
    if (entry.line) {
      const empty = { method: "POST", headers: [], body: Buffer.alloc(0) };
      return void (await sendErrand(entry.line, { sessionId, given, exitCode }, empty).finally(() =>
        entry.line.destroy(),
      ));
    }
    await this.parts.sessions
      .use(sessionId, (session) => RecordedSession.of(session, this.parts).endRunsOf(given, exitCode))
      .finally(entry.leave);
  }

  async #passOn(line: Duplex, errand: Errand, { method, rawHeaders, body }: Call, caller: Caller): Promise<void> {
    void caller.closed.then(() => line.destroy());
    await sendErrand(line, errand, { method, headers: rawHeaders, body }).then(
      (reply) => caller.relay(reply),
      () => caller.refuse(503, "unavailable", "The server that was recording this conversation has stopped."),
    );
  }

  async #exchange(
    session: OpenSession,
    request: { name: Name; provider: string; call: Call; upstream: Upstream },
    caller: Caller,
  ): Promise<void> {
    const { store, models, secrets, machine } = this.parts;
    const { name, call, upstream } = request;
    const recording = RecordedSession.of(session, this.parts);
    const note: ExchangeContext["note"] = (change) => this.names.note(name, change);
    if (!name.report?.sessionIds.includes(session.id))
      await note(({ sessionIds }) => sessionIds.includes(session.id) || sessionIds.push(session.id));
    const exchange = new Exchange(
      {
        ...{ ...request, store, models, recording, note },
        settings: settingsOf(name, session.state.recording),
        async openMasker() {
          const workspace = name.hasCheckpoints ? await machine.find(session.state.header) : undefined;
          const redactor = await secrets.of(workspace);
          return new Masker(call.credentials, redactor, recording.maskCache);
        },
        forward: (signal, body) => upstream.send(outgoingOf(call, this.parts.token, body), signal),
        onReplyId: (id) => this.finder.noteReply(id, session.id, name),
        warn: (error) => this.#warn(error),
      },
      caller,
    );
    this.#busy.set(exchange, recording);
    const done = exchange.run().finally(() => this.#busy.delete(exchange));
    void caller.closed.then(async () => {
      const bytes = REPLY_BYTES + (Buffer.isBuffer(call.body) ? call.body.length : 0);
      this.#unwrittenBytes += bytes;
      await Promise.allSettled([done]);
      this.#unwrittenBytes -= bytes;
    });
    await done;
  }

  #warn(error: unknown): void {
    if (Date.now() - this.#warnedAt < WARNING_INTERVAL_MS) return;
    this.#warnedAt = Date.now();
    console.error(this.parts.secrets.redact(`A request was passed on, but not recorded: ${messageOf(error)}`));
  }
}
