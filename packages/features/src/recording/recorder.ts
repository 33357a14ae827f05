import type { IncomingMessage, ServerResponse } from "node:http";
import type { Json } from "@coppice/formats/wire";
import type { ModelCatalog, Providers } from "@coppice/models/providers";
import { DEMO } from "@coppice/models/providers";
import type { NetworkOptions } from "@coppice/models/recording";
import type { RecordingSettings } from "@coppice/protocol";
import { CoppiceError, messageOf, PLAIN_RECORDING, USER_TOKEN_PREFIX } from "@coppice/protocol";
import type { OpenSession, Sessions } from "@coppice/runs";
import type { Store } from "@coppice/store";
import type { Secrets } from "@coppice/tools";
import type { Users } from "../users/users.ts";
import { Exchange } from "./exchange.ts";
import type { Name, Names } from "./names.ts";
import type { SessionFinder } from "./session-finder.ts";
import { Call } from "./wire/call.ts";
import { Caller } from "./wire/caller.ts";
import type { Outgoing, Upstream } from "./wire/upstream.ts";
import { demoAt, HOP_HEADERS, serverAt } from "./wire/upstream.ts";
import { type Reach, upstreamFor } from "./wire/users-upstream.ts";
import { Masker } from "./writing/masker.ts";
import type { RunStarter } from "./writing/recorded-session.ts";
import { RecordedSession } from "./writing/recorded-session.ts";

const WARNING_INTERVAL_MS = 60_000;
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
  /** The server's own. It is never passed on, nor is a user's. */
  token?: string;
}

/** The parts of `/record/<name>/<provider>/<path>`. The path is as it came, with its query. */
export interface RecorderUrl {
  name: string;
  provider: string;
  path: string;
}

/** What was minted with a name holds over what its session says. */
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
  /** By session, for when it cannot be opened. */
  readonly #wasOffline = new Set<string>();
  #warnedAt = 0;

  constructor(
    private readonly parts: RecorderParts,
    private readonly names: Names,
    private readonly finder: SessionFinder,
  ) {}

  /** Throws only for a URL that leads nowhere. */
  async handle(url: RecorderUrl, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const name = await this.names.resolve(url.name);
    const upstream = upstreamFor(name.owner, this.#upstreamOf(name, url, request), this.parts);
    const caller = new Caller(response);
    // Codex tries a WebSocket first, and falls back at once only on this status.
    if (request.headers.upgrade === "websocket")
      return caller.refuse(426, "http_only", "The recorder takes no WebSocket.");
    const call = await Call.read(request, url.path);
    if (!call) return;
    if (name.report && call.method === "POST") name.report.requests++;
    const assumed = name.assumed?.find((provider) => provider === url.provider);
    if (assumed && !call.credentials.some((key) => OWN_KEYS[assumed].test(key))) {
      const advice = `Set ${assumed.toUpperCase()}_BASE_URL for \`coppice record\`, or for no key use --demo`;
      const message = `Coppice found no base URL for this agent, and its key is not one for ${upstream.baseUrl}, so nothing was sent. ${advice}.`;
      return caller.refuse(400, "unknown_upstream", message);
    }

    let session: OpenSession | undefined;
    let sessionId: string | undefined;
    const record = async (): Promise<void> => {
      sessionId = await this.finder.find(name, call);
      if (sessionId === undefined) return;
      await this.parts.sessions.use(sessionId, (open) => {
        session = open;
        if (open.state.recording?.offline) this.#wasOffline.add(open.id);
        else this.#wasOffline.delete(open.id);
        return call.isWorthRecording
          ? this.#exchange(open, { name, provider: url.provider, call, upstream }, caller)
          : undefined;
      });
    };
    await record()
      .catch((error: unknown) => {
        if (session || !(error instanceof CoppiceError && error.code === "not_found")) throw error;
        // Its session has been deleted, so it gets a new one.
        this.finder.forget();
        [name.sessionId, name.hasCheckpoints] = [undefined, false];
        return record();
      })
      .catch((error: unknown) => {
        this.#warn(error);
        if (session) caller.cut();
      });
    if (session && call.isWorthRecording) return;
    if (name.offline ?? this.#wasOffline.has(sessionId ?? ""))
      return caller.refuse(
        409,
        "differs_from_record",
        "The recording is offline, and this request is not in its record.",
      );
    const left = new AbortController();
    void caller.closed.then(() => left.abort());
    await upstream.send(this.#outgoing(call), left.signal).then(
      (reply) => caller.relay(reply),
      () => undefined,
    );
  }

  /** Resolves once all that has come over the wire so far is recorded. */
  async flush(): Promise<void> {
    await Promise.all([...new Set(this.#busy.values())].map(({ backlog }) => backlog.now(() => undefined)));
  }

  async #exchange(
    session: OpenSession,
    request: { name: Name; provider: string; call: Call; upstream: Upstream },
    caller: Caller,
  ): Promise<void> {
    const { store, models, secrets, machine } = this.parts;
    const { name, call, upstream } = request;
    const recording = RecordedSession.of(session, this.parts);
    if (name.report && !name.report.sessionIds.includes(session.id)) name.report.sessionIds.push(session.id);
    const exchange = new Exchange(
      {
        ...{ ...request, store, models, recording },
        settings: settingsOf(name, session.state.recording),
        async openMasker() {
          const workspace = name.hasCheckpoints ? await machine.find(session.state.header) : undefined;
          const redactor = await secrets.of(workspace);
          return new Masker(call.credentials, redactor, recording.maskCache);
        },
        forward: (signal, body) => upstream.send(this.#outgoing(call, body), signal),
        onReplyId: (id) => this.finder.noteReply(id, session.id, name),
        warn: (error) => this.#warn(error),
      },
      caller,
    );
    this.#busy.set(exchange, recording);
    await exchange.run().finally(() => this.#busy.delete(exchange));
  }

  #outgoing({ method, rawHeaders, body }: Call, mended?: Json): Outgoing {
    const { token } = this.parts;
    const headers: string[] = [];
    for (let index = 0; index < rawHeaders.length; index += 2) {
      const [name = "", value = ""] = [rawHeaders[index], rawHeaders[index + 1]];
      const isOutdated = mended && /^content-(length|encoding)$/i.test(name);
      const given = value.replace(/^Bearer /, "");
      const isOwnToken = token && (given === token || given.startsWith(USER_TOKEN_PREFIX));
      if (!HOP_HEADERS.test(name) && !isOutdated && !isOwnToken) headers.push(name, value);
    }
    return { method, headers, body: mended ? Buffer.from(JSON.stringify(mended)) : body };
  }

  #upstreamOf({ upstreams = {} }: Name, { provider, path }: RecorderUrl, { socket }: IncomingMessage): Upstream {
    const { providers, network } = this.parts;
    const given = Object.hasOwn(upstreams, provider) ? upstreams[provider] : undefined;
    const baseUrl = given ?? providers.all.find(({ name }) => name === provider)?.baseUrl;
    if (baseUrl === undefined) {
      if (provider === DEMO) return demoAt(path);
      const known = [...Object.keys(upstreams), ...providers.all.map(({ name }) => name), DEMO];
      throw new CoppiceError(
        "not_found",
        `There is no provider "${provider.slice(0, 100)}" to pass this on to. There are: ${[...new Set(known)].join(", ")}. Connect it in Coppice, or use \`coppice record\`.`,
      );
    }
    if (!given && baseUrl.includes(`:${socket.localPort}/record/`))
      throw new CoppiceError(
        "invalid_request",
        `The provider "${provider}" leads back to the recorder. Start Coppice with the provider's own base URL.`,
      );
    return serverAt(baseUrl, path, network);
  }

  #warn(error: unknown): void {
    if (Date.now() - this.#warnedAt < WARNING_INTERVAL_MS) return;
    this.#warnedAt = Date.now();
    console.error(this.parts.secrets.redact(`A request was passed on, but not recorded: ${messageOf(error)}`));
  }
}
