import type { ModelCatalog, Provider } from "@coppice/models/providers";
import { DEMO } from "@coppice/models/providers";
import type { EventBody, RunSettings, UnnumberedEvent, Usage, UserMessage, WireProtocol } from "@coppice/protocol";
import { CoppiceError, textOf } from "@coppice/protocol";
import type { Inbox, Job, OpenSession, PreparedRun, RunOrder } from "@coppice/runs";
import { eventsOf, newId, now } from "@coppice/session";
import type { RecorderParts } from "./recorder.ts";
import type { StoredCall, StoredRequest } from "./resend-request.ts";
import { RequestFinder, understand } from "./resend-request.ts";
import { selfContainedBody } from "./self-contained.ts";
import { ConversationTree } from "./threading/conversation-tree.ts";
import type { Outcome } from "./wire/reply-reader.ts";
import { ReplyReader } from "./wire/reply-reader.ts";
import type { Upstream } from "./wire/upstream.ts";
import { DEMO_URL, demoAt, serverAt } from "./wire/upstream.ts";
import { upstreamFor } from "./wire/users-upstream.ts";
import { changedInstructions, ReplyEvents } from "./writing/reply-events.ts";

const PATHS: Record<WireProtocol, string> = {
  "chat-completions": "/chat/completions",
  responses: "/responses",
  anthropic: "/v1/messages",
};
/** These settings apply only to Coppice's own loop, which does not run here. */
const OWN_SETTINGS = ["tools", "toolsOff", "toolDescriptions", "reasoningEffort", "plan", "judge"] as const;

interface Target {
  upstream: Upstream;
  query: string;
  provider?: Provider;
  model: string;
}

/** Prepares runs that send a recorded agent's request again, and stop at the reply. They use the server's key. */
export class ResendRuns {
  constructor(
    private readonly parts: Pick<RecorderParts, "store" | "providers" | "secrets" | "network" | "sharedHosts"> & {
      models: Pick<ModelCatalog, "describe">;
    },
  ) {}

  async prepare(job: Job, session: OpenSession): Promise<PreparedRun[]> {
    const prepared: PreparedRun[] = [];
    for (const order of job.runs)
      prepared.push(this.prepareWith(await this.requestAt(session, job.parentId, order.prompt), session, job, order));
    return prepared;
  }

  /** The request that the agent made at an entry, or would have made with this prompt. */
  async requestAt(session: OpenSession, entryId: string | null, prompt?: UserMessage): Promise<StoredRequest> {
    const { protocol, url, headers, body } = await new RequestFinder(this.parts.store, session).at(entryId, prompt);
    return { protocol, url, headers, body };
  }

  prepareWith(request: StoredRequest, session: OpenSession, job: Job, order: RunOrder): PreparedRun {
    const { call, target } = this.callOf(request, session, order.settings);
    const events: PreparedRun["events"] = (inbox) =>
      stamped(order.runId, this.#events(session, job, order, call, target, inbox));
    return { model: target.model, events, close: () => undefined };
  }

  /** What would be sent, and where. Throws, with the cause, if it cannot go out with these settings. */
  callOf(request: StoredRequest, session: OpenSession, settings: RunSettings): { call: StoredCall; target: Target } {
    const own = OWN_SETTINGS.find((name) => settings[name]);
    if (own)
      throw new CoppiceError(
        "invalid_request",
        `${own}: a recorded agent's request has its own. Leave it out, or set takeOver.`,
      );
    const stored = understand(request);
    if (!stored) throw new CoppiceError("invalid_request", "The recorded agent's request cannot be read.");
    const { owner } = session.state.header;
    const target = this.#targetOf(stored, settings, owner);
    if (owner !== undefined && target.provider?.apiKey)
      stored.body = selfContainedBody(stored, ConversationTree.of(session.state));
    target.upstream = upstreamFor(owner, target.upstream, this.parts);
    // A user's tokens must be counted, and this protocol's streams tell them only when asked.
    const asksForUsage = owner !== undefined && stored.protocol === "chat-completions" && Boolean(stored.body.stream);
    const fields = { model: target.model, ...(asksForUsage && { stream_options: { include_usage: true } }) };
    const call = { ...stored, body: { ...stored.format.withChange(stored.body, settings), ...fields } };
    return { call, target };
  }

  /** Where the agent's request went, unless the settings name a model. A key goes only to its own provider's URL. */
  #targetOf({ url = "", protocol, request }: StoredCall, { model }: RunSettings, owner?: string): Target {
    const { providers, network } = this.parts;
    if (model === DEMO || (!model && url.startsWith(DEMO_URL)))
      return { upstream: demoAt(PATHS[protocol]), query: "", model: model ?? request.model };
    if (model) {
      const { provider, modelId } = providers.resolve(model);
      if ((provider.protocol === "anthropic") !== (protocol === "anthropic"))
        throw new CoppiceError(
          "invalid_request",
          `model: the agent's request is in a protocol that "${provider.name}" does not speak. Choose another model, or set takeOver.`,
        );
      return { upstream: serverAt(provider.baseUrl, PATHS[protocol], network), query: "", provider, model: modelId };
    }
    if (!url)
      throw new CoppiceError("invalid_request", "model: a copy does not say where its requests went. Choose one.");
    const { origin, pathname, search } = new URL(url);
    const leadingThere = providers.all.filter(({ baseUrl }) => url.startsWith(`${baseUrl}/`));
    const provider = leadingThere.find(({ apiKey }) => apiKey) ?? leadingThere[0];
    const baseUrl = provider?.baseUrl ?? origin;
    // A user chose the URL, so the server's key may be used only on the protocol's path for model calls.
    const isLent = owner !== undefined && provider?.apiKey;
    const path = (isLent ? PATHS[protocol] : (origin + pathname).slice(baseUrl.length)) + search;
    return { upstream: serverAt(baseUrl, path, network), query: search, provider, model: request.model };
  }

  async *#events(
    { state }: OpenSession,
    { parentId: from }: Job,
    { runId, prompt }: RunOrder,
    { protocol, format, body, headers }: StoredCall,
    { upstream, query, provider, model }: Target,
    inbox: Inbox,
  ): AsyncGenerator<EventBody> {
    const { store, models, secrets } = this.parts;
    inbox.close();
    yield { type: "run_start", sessionId: state.id, model };
    const parentId = prompt ? newId() : from;
    if (prompt && parentId)
      yield* eventsOf({ type: "message", id: parentId, parentId: from, timestamp: "", message: prompt });
    const request = format.read(body);
    const instructions = request && changedInstructions(request, ConversationTree.of(state).instructionsAt(from));
    const free = (usage: Usage): Usage => ({ ...usage, cost: 0 });
    const { priced } = upstream.baseUrl ? await models.describe(upstream.baseUrl, model) : { priced: free };
    const events = new ReplyEvents({ state, parentId, instructions, priced });
    const [requestId, purpose] = [events.id, "turn"] as const;
    yield { type: "turn_start", turn: 1 };
    yield { type: "phase", phase: "thinking" };
    await store.saveRequest(state.id, runId, {
      requestId,
      purpose,
      timestamp: now(),
      protocol,
      url: upstream.url + query,
      headers,
      body,
    });
    yield { type: "model_request", requestId, purpose };

    const key = provider?.apiKey;
    const credentials = key ? { authorization: `Bearer ${key}` } : {};
    const sent = Object.entries({ "content-type": "application/json", ...headers, ...credentials }).flat();
    const outgoing = { method: "POST", headers: sent, body: Buffer.from(JSON.stringify(body)) };
    const reply = await upstream.send(outgoing, inbox.signal).catch(() => undefined);
    let outcome: Outcome = {};
    if (reply) {
      const reader = new ReplyReader(protocol, model, reply);
      let cut: unknown;
      try {
        for await (const bytes of reply.body) yield* events.updates(await reader.read(bytes));
      } catch (error) {
        cut = error;
      }
      yield* events.updates(reader.end(cut));
      outcome = reader.outcome ?? {};
    }
    const { message, failure } = outcome;
    const isStopped = inbox.signal.aborted && (!message || failure);
    if (message) yield* events.end(isStopped ? { ...message, stopReason: "aborted" } : message).events;
    yield { type: "turn_end", turn: 1 };
    if (failure && !isStopped) {
      const lacksKey = !key && (reply?.status === 401 || reply?.status === 403);
      const advice = lacksKey
        ? ` Coppice keeps no agent's key. To ask again from here, connect ${upstream.baseUrl} as a model.`
        : "";
      yield { type: "error", code: "provider_error", message: secrets.redact(failure.message) + advice };
    }
    const status = isStopped ? "cancelled" : failure ? "failed" : "completed";
    yield { type: "run_done", status, answer: message && status === "completed" ? textOf(message) : "" };
  }
}

async function* stamped(
  runId: string,
  events: AsyncIterable<EventBody>,
): AsyncGenerator<UnnumberedEvent, void, undefined> {
  for await (const event of events) yield { ...event, runId, timestamp: Date.now() };
}
