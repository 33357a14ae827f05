import { createHash } from "node:crypto";
import { blocksOf, historyEntries, type Resumption, resumptionOf, Translator } from "@coppice/formats";
import {
  type AgentEvent,
  type AguiEvent,
  type AguiMessage,
  type AguiRequest,
  CoppiceError,
  hasCode,
  PastedImage,
  type RunRequest,
  sessionIdOfRun,
  textOf,
} from "@coppice/protocol";
import type { RunQueue, RunReports, Runs, Sessions, Sink, Streams } from "@coppice/runs";
import { now } from "@coppice/session";
import type { Hold, Store } from "@coppice/store";

type Prompt = Extract<AguiMessage, { role: "user" }>;

function requestIdOf(threadId: string, { id, content }: Prompt): string {
  const hash = createHash("sha256").update(JSON.stringify([threadId, id, content]));
  return `agui:${hash.digest("base64url")}`;
}

function joined(prompts: readonly Prompt[]): Pick<RunRequest, "text" | "images"> {
  const contents = prompts.map(({ content }) => blocksOf(content));
  const text = contents.map((content) => textOf({ content })).join("\n\n");
  const images = contents.flat().flatMap((block) => (block.type === "image" ? PastedImage.parse(block) : []));
  if (text.trim()) return { text, images };
  if (images.length) return { images };
  throw new CoppiceError("invalid_request", "messages: the user's new message must not be blank.");
}

/** Serves AG-UI. A thread is the session with its key, and each new message of the user is a run. */
export class AguiThreads {
  constructor(
    private readonly store: Store,
    private readonly queue: RunQueue,
    private readonly sessions: Sessions,
    private readonly runs: Runs,
    private readonly reports: RunReports,
    private readonly streams: Streams,
  ) {}

  /**
   * Starts or resumes the run for a request, and returns a function that streams it. The run goes on without a reader.
   */
  async accept(request: AguiRequest, owner?: string): Promise<(sink: Sink) => Promise<void>> {
    const sessionId = await this.#find(request.threadId, owner);
    const answers = (request.resume ?? []).map((entry) =>
      resumptionOf(entry, (id) => sessionIdOfRun(id) === sessionId),
    );
    const [resumed] = answers;
    const runId = await this.#runOf(request, resumed?.runId, owner);
    for (const answer of answers) await this.#answer(answer);

    const settled = new Map(
      answers.filter((each) => each.runId === runId).map(({ toolCallId, seq }) => [toolCallId, seq]),
    );
    for (const event of await this.reports.outline(runId)) {
      const isDecision = event.type === "tool_permission" && event.action !== "ask";
      if (isDecision || event.type === "answered" || event.type === "tool_execution_end")
        settled.set(event.toolCallId, Math.max(event.seq, settled.get(event.toolCallId) ?? 0));
    }
    const translator = new Translator(request, resumed?.runId === runId ? resumed.seq : 0, settled);
    return (sink) => this.#stream(runId, translator, sink);
  }

  async #stream(runId: string, translator: Translator, sink: Sink): Promise<void> {
    const send = (events: AguiEvent[]): Promise<void> =>
      sink.send(events.map((event) => ({ json: JSON.stringify(event) })));
    await send([...translator.start()]);
    for await (const lines of this.streams.follow(runId, 0, sink)) {
      await send(lines.flatMap(({ json }) => translator.translate(JSON.parse(json) as AgentEvent)));
      if (translator.isDone) return;
    }
  }

  async #runOf({ threadId, messages }: AguiRequest, resumedId: string | undefined, owner?: string): Promise<string> {
    const { store } = this;
    const last = messages.findLast((message) => message.role === "user");
    if (!last && resumedId) return resumedId;
    if (!last) throw new CoppiceError("invalid_request", "messages: there is no message with the role user to answer.");
    const requestId = requestIdOf(threadId, last);
    const known = await store.findRequest(requestId, owner);
    if (known) return known;

    // The user may have written several messages since the last run.
    const history = messages.slice(0, messages.indexOf(last));
    const prompts = [last];
    for (let before = history.at(-1); before?.role === "user"; before = history.at(-1)) {
      if (await store.findRequest(requestIdOf(threadId, before), owner)) break;
      prompts.push(before);
      history.pop();
    }
    const { text, images } = joined(prompts.reverse());
    if (resumedId && text && !images?.length && (await this.#isActive(resumedId)))
      return (await this.runs.steer(resumedId, { text, requestId })).runId;
    const sessionId = await this.queue.exclusively(
      `thread ${owner} ${threadId}`,
      async (_lost, hold) => (await this.#find(threadId, owner)) ?? this.#create(threadId, history, owner, hold),
    );
    return (await this.runs.start({ text, images, sessionId, requestId }, { owner })).runId;
  }

  /** A call may have been answered on the page meanwhile, or have expired. The stream then tells what became of it. */
  async #answer({ runId, toolCallId, answer }: Resumption): Promise<void> {
    const { runs } = this;
    const answered =
      "text" in answer
        ? runs.answerQuestion(runId, toolCallId, answer)
        : runs.answerApproval(runId, toolCallId, answer);
    await answered.catch((error: unknown) => {
      if (!hasCode(error, "not_waiting")) throw error;
    });
  }

  async #isActive(runId: string): Promise<boolean> {
    const active = await this.sessions.use(sessionIdOfRun(runId), (session) => session.activeRuns());
    return active.some((run) => run.runId === runId);
  }

  async #find(threadId: string, owner?: string): Promise<string | undefined> {
    return (await this.store.list({ key: `agui:${threadId}`, owner, limit: 1 })).sessions[0]?.id;
  }

  async #create(threadId: string, history: readonly AguiMessage[], owner?: string, hold?: Hold): Promise<string> {
    const id = await this.sessions.create({ key: `agui:${threadId}` }, owner, hold);
    const entries = historyEntries(history, now());
    if (entries.length) await this.sessions.use(id, (session) => session.append(...entries));
    return id;
  }
}
