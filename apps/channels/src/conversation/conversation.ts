import type { Client } from "@coppice/client";
import { hasCode, messageOf, type Streaming, typedAnswer } from "@coppice/protocol";
import pLimit from "p-limit";
import { Delivery, say } from "../delivery/delivery.ts";
import type { Outbox } from "../delivery/outbox.ts";
import type { Question } from "../delivery/question.ts";
import type { Transcript } from "../delivery/transcript.ts";
import type { Memory, Progress } from "../memory.ts";
import type { IncomingMessage } from "../platform.ts";
import { ChatSession } from "./chat-session.ts";
import { fetchArtifact, upload } from "./files.ts";

export const COMMANDS = { new: "Start a new session", stop: "Stop the agent's work", help: "Show the commands" };
export type Command = keyof typeof COMMANDS;

const HELP = `Write to me, and I answer as Coppice's agent. A message during my work steers it, and a file goes into the workspace.

/new starts a new session.
/stop stops my work.

Where / is taken, write !new and !stop.`;

/** A message counts as a command only if it holds nothing else. Telegram sends `/start` when a chat is first opened. */
function commandOf(text: string): Command | undefined {
  const word = /^[/!](\w+)$/.exec(text.trim())?.[1]?.toLowerCase();
  return word === "start" ? "help" : (Object.keys(COMMANDS) as Command[]).find((command) => command === word);
}

/** The server is in this process, so a stream that cannot be resumed means that it has stopped. */
const MOST_STREAM_TRIES = 3;
const NOT_WAITING = "That call is no longer waiting.";
const DECIDE_FIRST = "I will read that once you have pressed Allow or Deny above.";
const NOT_TAKEN = "Coppice could not take that. Try again, or decide it on the page.";

interface ConversationOptions {
  client: Client;
  memory: Memory;
  /** The key that this chat's sessions are stored under. */
  key: string;
  streaming: Streaming;
  redact(text: string): string;
}

/** What is going on in one chat or thread. Whoever calls it has checked the sender. */
export class Conversation {
  readonly #session: ChatSession;
  readonly #listening = pLimit(1);
  readonly #showing = pLimit(1);
  readonly #deliveries = new Map<string, Delivery>();
  readonly #work = new Set<Promise<unknown>>();

  constructor(
    private readonly outbox: Outbox,
    private readonly options: ConversationOptions,
  ) {
    this.#session = new ChatSession(options.client, options.memory, options.key);
  }

  async untilIdle(): Promise<void> {
    while (this.#work.size) await Promise.all(this.#work);
  }

  /** Resolves once the message has been acted on, which is before its answer. */
  receive(message: IncomingMessage): Promise<void> {
    return this.#track(this.#listening(() => this.#takeOnce(message)));
  }

  press(data: string): Promise<string> {
    return this.#decide(data).catch((error: unknown) => (hasCode(error, "not_waiting") ? NOT_WAITING : NOT_TAKEN));
  }

  #waiting<Asked>(pick: (transcript: Transcript) => Map<string, Asked>): Asked[] {
    return [...this.#deliveries.values()].flatMap(({ transcript }) => [...pick(transcript).values()]);
  }

  async #decide(data: string): Promise<string> {
    for (const question of this.#waiting(({ questions }) => questions)) {
      const option = question.answerFor(data);
      if (option !== undefined) return (await this.#answer(question, option)) ? "Answered." : NOT_WAITING;
    }
    const approval = this.#waiting(({ approvals }) => approvals).find((approval) => approval.answerFor(data));
    const body = approval?.answerFor(data);
    if (!approval || !body) return NOT_WAITING;
    const { runId: id, toolCallId } = approval.event;
    await this.options.client.call("answerApproval", { id, toolCallId, body });
    return body.decision === "allow" ? "Allowed." : "Denied.";
  }

  /** False if it has just been answered in another way. */
  async #answer({ event: { runId: id, toolCallId } }: Question, text: string): Promise<boolean> {
    try {
      await this.options.client.call("answerQuestion", { id, toolCallId, body: { text } });
      return true;
    } catch (error) {
      if (hasCode(error, "not_waiting")) return false;
      throw error;
    }
  }

  async #takeOnce(message: IncomingMessage): Promise<void> {
    const { key, memory, redact } = this.options;
    const requestId = `${key}:${message.id}`;
    if (memory.has("messages", requestId) || (!message.isAddressed && !(await this.#session.find()))) return;
    await this.#actOn(message, requestId).catch((error: unknown) => this.#say(`✕ ${redact(messageOf(error))}`));
    // Mark the message as handled only now, so that after a crash the platform's redelivery is not ignored.
    await memory.add("messages", requestId);
  }

  async #actOn({ text, attachments, refusal }: IncomingMessage, requestId: string): Promise<void> {
    if (refusal) return this.#say(refusal);
    const command = commandOf(text);
    if (command) return this.#runCommand(command);
    const { client } = this.options;
    const names = attachments.length ? await upload(client, await this.#session.findOrCreate(), attachments) : [];
    if (!text.trim()) return this.#say(names.length ? `I have ${names.join(", ")}. What shall I do?` : HELP);
    for (const question of this.#waiting(({ questions }) => questions)) {
      if (await this.#answer(question, typedAnswer(text, question.event.options))) return;
    }
    const runId = await this.#session.tell(text, requestId);
    if (!runId) return;
    if (this.#deliveries.get(runId)?.transcript.approvals.size) this.#say(DECIDE_FIRST);
    this.deliver(runId);
  }

  async #runCommand(command: Command): Promise<void> {
    if (command === "help") return this.#say(HELP);
    const shown = new Set(this.#deliveries.keys());
    const stopped = await this.#session.stop();
    if (command === "new") {
      await this.#session.renew();
      this.#say("This is a new session. The last one stays on Coppice's page.");
    } else if (!stopped.some((runId) => shown.has(runId))) {
      this.#say(stopped.length ? "Stopped." : "Nothing is running.");
    }
  }

  deliver(runId: string): void {
    if (this.#deliveries.has(runId)) return;
    const { client, streaming, memory } = this.options;
    const earlier = memory.deliveries.get(runId);
    const remember = (progress?: Progress): Promise<void> => memory.noteDelivery(runId, progress);
    if (!earlier) void remember({ chatId: this.outbox.chat.id, seq: 0, messageIds: [] });
    const events = client.follow(runId, { maxTries: MOST_STREAM_TRIES });
    const delivery = new Delivery(
      this.outbox,
      { events, earlier, remember, fetchArtifact: (file) => fetchArtifact(client, file) },
      streaming,
    );
    this.#deliveries.set(runId, delivery);
    void this.#track(this.#showing(() => delivery.show()).finally(() => this.#deliveries.delete(runId)));
  }

  /** Sends a note after finished runs have been shown, without waiting for a run that is still going. */
  #say(text: string): void {
    const isRunning = [...this.#deliveries.values()].some(({ transcript }) => !transcript.isOver);
    void this.#track(isRunning ? say(this.outbox, text) : this.#showing(() => say(this.outbox, text)));
  }

  #track(work: Promise<void>): Promise<void> {
    const tracked = work
      .catch((error: unknown) => this.outbox.shared.report(messageOf(error)))
      .finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
    return tracked;
  }
}
